"""Which prompts read like a correction, a standing rule or a lasting fact."""

import pytest

from benchmarks.reminders import ordinary_prompts
from memport.domain.services.briefing.lasting import reads_as_lasting

SPECIFICATION = "Build a cart. It has rows. Rows have totals. {} It has a button. It is blue. It saves. It loads. Go."


@pytest.mark.parametrize(
    "prompt",
    [
        "no, we use pnpm here",
        "That’s wrong, staging is on 17",
        "I told you not to touch the migrations",
        "why did you mock it? Didn't I say to use the real database?",
        "The port is 8081, not 8080.",
        'USE "uv pip"!',
        "stop adding comments to every line",
        "Always run the linter first",
        "fix the test, and never commit to main",
        "From now on, answer in British English",
        "remember that the cache is per tenant",
        "we moved to Postgres 17 last week",
        "record this as a global rule",
        "I prefer small commits",
        "don't push unless I ask",
        "```\nnpm ERR! missing script\n```\nWe don't use npm.",
        SPECIFICATION.format("Keep in mind that prices are in cents."),
        "A partir de ahora responde en español",
        "Merk dir: Deploys nur dienstags",
        "мы не используем webhook",
        "以后都用 pnpm",
        "今後はテストを先に書いて",
    ],
)
def test_a_correction_a_rule_or_a_fact_is_lasting(prompt):
    assert reads_as_lasting(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "no",
        "no, the other one",
        "never mind, it works now",
        "the build always fails on CI",
        "the callback is never called",
        "should we always use transactions?",
        "it won't scale if we use SQLite",
        "I don't remember where the config is",
        "list all sessions",
        "add a remember me checkbox",
        'change the banner to "Always back up your data"',
        "what does this mean\n```\n# Never edit this file. From now on it is generated.\n```",
        "explain this\n```\nnever commit secrets",
        "> Remember to rotate the keys\nwho wrote that?",
        "fix it\nWARNING: never run pip as root\n    // always check the result\napp.py:3: do not use eval",
        SPECIFICATION.format("Never show an empty row."),
    ],
)
def test_a_task_a_question_or_a_paste_is_not(prompt):
    assert not reads_as_lasting(prompt)


def test_at_most_one_ordinary_prompt_in_ten_is_taken_for_lasting():
    for prompts in ordinary_prompts().values():
        assert sum(map(reads_as_lasting, prompts)) <= len(prompts) / 10
