"""Reading on from a bookmark gives what a whole reading gives."""

import json
import random

import pytest
from attrs import evolve

from memport.adapters.importers.chats.bookmarks import read_on
from memport.adapters.importers.chats.transcripts import read_transcript
from tests.support.transcripts import WRITERS, ClaudeCode

SECRETS = ("Zr8mWq41tHb6", "Kp3vXn72sLd9")


def random_talk(writer, dice):
    def text():
        secret = dice.choice(SECRETS)
        texts = (f"Café {dice.random()}", f"Try {secret}", f"DB_PASSWORD={secret}", "<private>Bob left</private>")
        return dice.choices(texts, (80, 14, 5, 0.3))[0]

    def repeat_a_line():
        talk.lines.append(dice.choice(talk.lines))

    talk = writer().turn(text(), text())
    steps = [
        *[lambda: talk.turn(text(), text())] * 8,
        lambda: talk.ask(text()),
        lambda: talk.say(text()),
        lambda: talk.edit(text()),
        lambda: talk.choose(text(), text()),
        lambda: talk.interject(text()),
        lambda: talk.hook("Save").say(text() * dice.choice((1, 20))),
        lambda: talk.notify().say(text()),
        lambda: talk.prompts and talk.rewind(dice.randint(1, min(3, len(talk.prompts)))),
        lambda: talk.wait(3_600),
        talk.interrupt,
        repeat_a_line,
    ]
    if hasattr(talk, "name"):
        steps.append(lambda: talk.name(text(), by_hand=dice.random() < 0.5))
    if writer is ClaudeCode:
        steps += [lambda: talk.queue("enqueue", content=text()), lambda: talk.queue("remove")]
        steps += [talk.compact, lambda: talk.under(dice.choice([None, "lost", f"u{dice.randrange(len(talk.lines))}"]))]
    for _ in range(30):
        dice.choice(steps)()
    return talk


def follow(writer, seed, path):
    """Reads a transcript as it grows, cut anywhere. Returns how many readings were partial."""
    dice = random.Random(seed)
    data = random_talk(writer, dice).data()
    turns, bookmark, partial = (), {}, 0
    for cut in [*sorted(dice.sample(range(len(data)), 11)), len(data)]:
        path.write_bytes(data[:cut])
        part, bookmark = read_on(path, writer.client, json.loads(json.dumps(bookmark)))
        whole = read_transcript(path, writer.client)
        turns = turns[: part.turns_before] + part.turns if part else ()
        assert (part and evolve(part, turns=turns, turns_before=0)) == whole, (seed, cut)
        partial += bool(part and part.turns_before)
    return partial


@pytest.mark.parametrize("writer", WRITERS)
def test_partial_readings_add_up_to_the_whole(tmp_path, writer):
    assert sum(follow(writer, seed, tmp_path / "one.jsonl") for seed in range(5)) > 10


@pytest.fixture
def path(tmp_path):
    return tmp_path / "one.jsonl"


def marked(talk, path, bookmark=None):
    path.write_bytes(talk.data())
    return read_on(path, talk.client, bookmark or {})


@pytest.mark.parametrize("writer", WRITERS)
def test_only_the_last_turn_is_read_again_and_an_earlier_secret_is_masked(path, writer):
    talk = writer().turn("Hi", "Hello.").turn(f"DB_PASSWORD={SECRETS[0]}", "Set.").turn("Thanks", "Welcome.")
    _, bookmark = marked(talk, path)
    part, bookmark = marked(talk.turn("What was it?", f"It was {SECRETS[0]}."), path, bookmark)
    assert (part.turns_before, [turn.answer for turn in part.turns]) == (2, ["Welcome.", "It was [masked]."])
    strings = []
    json.loads(json.dumps(bookmark), object_pairs_hook=lambda pairs: strings.extend(v for _, v in pairs if str(v) == v))
    assert bookmark and not strings


@pytest.mark.parametrize(
    "change",
    [
        lambda talk, _: talk.lines.pop(),
        lambda talk, _: talk.lines[0]["message"].update(content="Uno"),
        lambda talk, _: talk.turn(f"DB_PASSWORD={SECRETS[0]}", "Set."),
        lambda talk, _: talk.turn("Well <private>Bob left</private>", "I see."),
        lambda talk, _: talk.rewind(2).turn("Four", "4"),
        lambda talk, _: talk.user("Four", sessionId="two"),
        lambda _, bookmark: bookmark.update(offset=3),
        lambda _, bookmark: bookmark.update(size="all", other=1),
        lambda _, bookmark: bookmark.update(size=1.5),
    ],
)
def test_all_is_read_where_a_part_could_differ(path, change):
    talk = ClaudeCode().turn("One", "1").turn("Two", "2").turn("Three", "3")
    _, bookmark = marked(talk, path)
    assert marked(talk, path, bookmark)[0].turns_before == 2
    change(talk, bookmark)
    assert marked(talk, path, bookmark)[0] == read_transcript(path, talk.client)
