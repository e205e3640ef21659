"""What a later prompt is given of a conversation, with the real model."""

import pytest

from benchmarks import conversations
from memport.adapters.importers.chats.conversation import Conversation, Turn
from memport.adapters.importers.chats.episodes import episode_fields, later_turns
from tests.support.commands import send

pytestmark = pytest.mark.anyio

START = "2026-12-18T09:00:00.000000000Z"
NOTES = " ".join(f"The log of run {number} shows nothing unusual." for number in range(40))
TURNS = [
    *(Turn(one["user"], one["assistant"]) for one in conversations.read("weather")[:12]),
    Turn("how long should a password reset link stay valid?", "That depends on your support load. What do you want?"),
    Turn("make it 45 minutes", "Done."),
    Turn("run the tests", "All 214 tests pass."),
    Turn("look through last night's runs", f"{NOTES} The thumbnails failed because libvips is missing. {NOTES}"),
]


async def test_a_turn_comes_by_what_led_to_it_or_by_its_passage_and_not_for_a_routine_prompt(tools):
    held = Conversation(client="codex", id="one", started_at=START, last_at=START, turns=tuple(TURNS))
    await send(tools.harness.memport, "capture", **episode_fields(held), turns=list(later_turns(held)))

    async def offered(prompt):
        return (await send(tools.harness.memport, "offer", prompt=prompt, client="codex")).text

    found = await tools("recall", query="when do password reset links expire?", limit=3)
    assert {row["turn"] for row in found} >= {13, 14}
    text = await offered("thumbnails are failing again, what was missing last time?")
    (line,) = [one for one in text.splitlines() if "libvips" in one]
    assert line.startswith("- Asked: look through last night's runs Concluded: ") and "turn 16" in line
    assert "<stored-memory>" not in await offered("run the tests")
