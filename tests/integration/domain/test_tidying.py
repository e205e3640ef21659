"""Tidy's judgement of rewordings, with the real model."""

import pytest

from tests.support.commands import operate

pytestmark = pytest.mark.anyio


async def found(tools):
    findings = (await operate(tools.harness.memport, "tidy"))["findings"]
    return {(one["problem"], *sorted(record["id"] for record in one["records"])) for one in findings}


async def test_a_paraphrase_is_told_from_a_second_fact_on_its_subject(tools):
    async def save(subject, *texts):
        return sorted([await tools.remember(text, subject=subject) for text in texts])

    paraphrase = await save(
        "bug fix workflow",
        "Write a failing test before fixing a bug.",
        "When repairing a defect, first reproduce it with a test that goes red.",
    )
    await save("session handling", "Sessions are stored server-side.", "Sessions are renewed on activity.")
    await save(
        "importer error handling",
        "The importer retries on timeouts.",
        "The importer sends malformed rows to a dead-letter table.",
    )
    assert await found(tools) == {("duplicate", *paraphrase)}


async def test_a_change_is_found_by_a_like_subject_where_the_texts_are_unrelated(tools):
    old = await tools.remember("The app is hosted on Heroku.", subject="app hosting platform")
    new = await tools.remember("Everything runs on Render since the migration.", subject="hosting provider")
    assert await found(tools) == {("outdated", *sorted([old, new]))}


async def test_a_skill_is_the_duplicate_of_its_rewording_and_not_of_its_sibling(tools):
    def save(name, description, content):
        return tools.id("save_skill", name=name, description=description, content=content)

    steps = "Generate a new password in Vault, restart the pods, then revoke the old lease."
    first = await save("rotate-db-password", "Rotate the database password", steps)
    again = await save(
        "change-db-credentials",
        "Change the credentials for the database",
        "1. Create a new password in Vault. 2. Restart the pods. 3. Revoke the previous lease.",
    )
    await save("rotate-broker-password", "Rotate the broker password", steps)
    assert await found(tools) == {("duplicate", *sorted([first, again]))}


async def test_a_limit_a_flag_a_sign_or_a_skills_keys_make_no_duplicate(tools):
    for one, other in [
        ("Admins can read audit logs", "Only admins can read audit logs"),
        ("Run tests on Linux", "Run tests only on Linux"),
        ("The cache holds 100 entries", "The cache holds at least 100 entries"),
        ("Push with git push --force", "Push with git push --force-with-lease"),
        ("Compare values with ==", "Compare values with ==="),
        ("Delete branches with git branch -d", "Delete branches with git branch -D"),
        ("The upload limit is 10 Mb", "The upload limit is 10 MB"),
    ]:
        await tools.remember(one)
        await tools.remember(other)
    for name, keys in (("ship", "allowed-tools: Bash"), ("ship-safe", "allowed-tools: Read")):
        await tools("save_skill", name=name, description="Ship it", content="Tag and push", front_matter=keys)
    assert [one for one in await found(tools) if one[0] == "duplicate"] == []
