"""The tidy page, in Chromium."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.daemon import Daemon
from tests.support.pages import MARKUP
from tests.support.panel import PASSWORD, SETTINGS, Panel

LIBRARY = f"a {MARKUP}"
SECRET = "tr0ub4dor-X9z"


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("tidy") / "data", **SETTINGS) as running:
        yield running


def test_each_sort_of_finding_is_fixed_or_dismissed_without_scripts_and_markup_stays_text(browser, team):
    panel = Panel(team)
    panel.do("workspaces/add", name=LIBRARY)
    panel.do("grants/set", user="root", workspace=LIBRARY, level="read-only")
    wire = team.wire(LIBRARY, panel.member(MARKUP, **{LIBRARY: "read-write"}))

    def remember(content, **more):
        return wire("save_memory", content=content, **more).split()[2]

    leaking = {"content": f"{MARKUP} password={SECRET}", "keep_secrets": True}
    leak = wire("save_episode", title=MARKUP, source=MARKUP, **leaking).split()[2]
    twins = [remember(name, entity_refs=[name]) for name in ("Billing", "Finance")]
    for twin in twins:
        wire("update_memory", memory_id=twin, content=f"Invoices go out on Fridays {MARKUP}")
    old, new = (remember(f"Stand-up is at {time} every morning.") for time in ("9:30", "11:15"))
    for name in (f"web hook {MARKUP}", f"webhook {MARKUP}"):
        wire("save_entity", name=name, summary=MARKUP, aliases=[f"{name} 2"])
    secret = {"attributes": {"password": SECRET}, "keep_secrets": True}
    wire("relate_entities", from_entity="Billing", to_entity="Vault", relation_type="opens", **secret)

    page, problems = browser.new_context(java_script_enabled=False).new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: "Content Security" in message.text and problems.append(message.text))
    page.goto(team.url)
    page.get_by_label("Name").fill("root")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.goto(f"{team.url}/admin/explore/tidy?{urlencode({'library': LIBRARY})}")
    expect(page.locator(".finding")).to_have_count(5)
    expect(page.locator(".finding button")).to_have_count(0)
    form = {name: page.locator(f"#secret [name={name}]").first.input_value() for name in ("problem", "keep", "records")}
    for action in ("fix", "dismiss"):
        assert panel.post(f"explore/tidy/{action}", library=LIBRARY, **form).status_code == 403

    panel.do("grants/set", user="root", workspace=LIBRARY, level="read-write")
    page.reload()
    expect(page.locator("#secret")).to_contain_text(f"{MARKUP} password=[masked]")
    expect(page.locator("#duplicate")).to_contain_text(f"· {MARKUP}")
    assert (SECRET in page.content(), page.locator("#bad").count()) == (False, 0)
    expect(page.locator("#outdated mark")).to_have_text(["11:15", "9:30"])
    expect(page.locator("#outdated .reason")).to_contain_text("another figure")

    page.locator("#outdated").get_by_role("button", name="Keep both").click()
    expect(page.locator(".finding")).to_have_count(4)
    page.get_by_role("link", name="1 dismissed").click()
    page.get_by_role("button", name="Bring back").click()
    page.get_by_role("link", name="Back to the others").click()

    page.locator("#secret .finding", has_text="relation").get_by_role("link", name="Open").click()
    expect(page.locator("main")).to_contain_text("Vault")
    page.go_back()
    for left in (4, 3):
        expect(page.get_by_role("button", name="Mask for good")).to_have_count(0)
        page.get_by_text("Mask it…").first.click()
        expect(page.locator(".masking[open]")).to_contain_text("This cannot be undone.")
        page.get_by_role("button", name="Mask for good").click()
        expect(page.locator(".finding")).to_have_count(left)
    assert SECRET not in str(wire("get_entity", name="Billing"))

    wire("update_memory", memory_id=twins[1], importance=0.9)
    page.get_by_role("button", name="Archive the rest").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was changed")
    for left, button in zip((2, 1, 0), ("Archive the rest", "Archive the other", "Merge"), strict=True):
        if button == "Archive the other":
            page.locator("#outdated").get_by_label("Keep this").last.check()
        page.get_by_role("button", name=button).click()
        expect(page.locator(".finding")).to_have_count(left)
    expect(page.get_by_role("status")).to_contain_text("Merged")
    assert SECRET not in str(wire("get_record", id=leak))
    assert len(wire("get_record", id=twins[1])["mentioned_entities"]) == 2
    assert wire("get_record", id=new)["superseded_by"]["id"] == old
    assert problems == []
