"""Asking the questions. Each yields outcomes, which say nothing of how they are printed."""

import json
from typing import NamedTuple

from benchmarks.mixed import dates, read
from benchmarks.mixed.build import RECORD_ID


class Outcome(NamedTuple):
    measure: str
    counted: bool
    asked: str
    wanted: list  # record ids
    rows: list
    notes: list
    unwanted: bool = False  # a measure of false alarms, where lower is better


def call(wire, tool, **arguments):
    """The reply's first text block, and its notes."""
    result = wire.request("tools/call", {"name": tool, "arguments": arguments})
    first, *notes = (block["text"] for block in result["content"] if block["type"] == "text")
    assert not result.get("isError"), first
    return first, notes


def recall(wire, query):
    first, notes = call(wire, "recall", query=query, limit=10)
    return json.loads(first), notes


def flagged(notes):
    return any(note.startswith("No close match") for note in notes)


def within(top, measure, wire, query, wanted):
    rows, notes = recall(wire, query)
    return Outcome(measure, any(row["id"] in wanted for row in rows[:top]), query, wanted, rows, notes)


def answerable(wire, questions, ids):
    measures = {"memory": "Memory", "document": "Document", "buried": "Buried fact"}
    found = [
        within(3, f"{name} in the top three", wire, one["query"], [ids[one["answer"]]])
        for kind, name in measures.items()
        for one in questions[kind]
    ]
    yield from found
    for one in found:
        yield one._replace(measure="Answerable, wrongly flagged", counted=flagged(one.notes), unwanted=True)


def unanswerable(wire, questions):
    for one in questions["unanswerable"]:
        rows, notes = recall(wire, one["query"])
        yield Outcome("Unanswerable, flagged", flagged(notes), one["query"], [], rows, notes)


def of_period(question, library, today):
    """The keys that answer it. Which episodes share a day or a week depends on the day of the run."""
    episodes = [
        episode["key"]
        for episode in library["episodes"]
        if dates.covers(question["when"], dates.day(episode["when"], today), today)
        and question.get("topic") in (None, episode["topic"])
    ]
    assert episodes, question
    return episodes + [memory["key"] for memory in library["memories"] if memory.get("episode") in episodes]


def timed(wire, questions, ids, today):
    library = read("library")
    for one in questions["time"]:
        wanted = [ids[key] for key in of_period(one, library, today)]
        yield within(1, "Time question answered first", wire, dates.worded(one["query"], one["when"], today), wanted)


def exact(wire, questions, ids, labels):
    for one in questions["exact"]:
        key = one["answer"]
        query = {"id": ids[key], "label": labels.get(key), "name": key.partition("/")[2]}[one["by"]]
        yield within(1, "Id, label or name first", wire, query, [ids[key]])


def long_queries(wire, questions, ids):
    for one in questions["long"]:
        yield within(3, "Long query in the top three", wire, one["query"], [ids[one["answer"]]])


def save(wire, **arguments):
    """The new memory's id, the other memories that the notes name, and the notes."""
    first, notes = call(wire, "save_memory", **arguments)
    new = RECORD_ID.search(first)[0]
    named = {one for one in RECORD_ID.findall("\n".join(notes)) if one.startswith("memory:")}
    return new, named - {new}, notes


def unrelated(wire, questions):
    for one in questions["unrelated"]:
        _, named, notes = save(wire, content=one["content"])
        yield Outcome("Unrelated save with a note", bool(named), one["content"], [], [], notes, unwanted=True)


def changed(wire, questions, ids):
    saved = []
    for one in questions["changed"]:
        old = ids[one["old"]]
        new, named, notes = save(wire, content=one["new"], memory_type=one["type"])
        saved.append((one["query"], old, new))
        yield Outcome("Changed fact: old one named at the save", old in named, one["new"], [old], [], notes)
    # Asked after all the saves, so that favouring whatever was saved last does not pass.
    for query, old, new in saved:
        rows, notes = recall(wire, query)
        ahead = next((row["id"] for row in rows if row["id"] in (old, new)), None)
        yield Outcome("Changed fact: new one above the old", ahead == new, query, [new], rows, notes)


def prompt_hook(daemon, flags, prompt):
    """The ids that the real hook gives a prompt with no conversation before it."""
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": prompt})
    done = daemon.run("hook", "claude-code", *flags, stdin=event)
    assert not done.stderr, done.stderr
    return RECORD_ID.findall(done.stdout)


def offered(hook, questions, ids):
    def outcome(measure, prompt, wanted):
        given = hook(prompt)
        counted = wanted[0] in given if wanted else not given
        return Outcome(measure, counted, prompt, wanted, [{"id": one} for one in given], [])

    for one in (one for kind in ("memory", "document", "buried") for one in questions[kind]):
        yield outcome("Prompt hook: answer offered", one["query"], [ids[one["answer"]]])
    for prompt in questions["prompts"]:
        yield outcome("Prompt hook: nothing for an unrelated prompt", prompt, [])
    for one in questions["unanswerable"]:
        yield outcome("Prompt hook: nothing for an unanswerable question", one["query"], [])


def everything(wire, questions, kept, today):
    ids = kept["ids"]
    yield from answerable(wire, questions, ids)
    yield from unanswerable(wire, questions)
    yield from timed(wire, questions, ids, today)
    yield from exact(wire, questions, ids, kept["labels"])
    yield from long_queries(wire, questions, ids)
    # These two write to the library, so they come last.
    yield from unrelated(wire, questions)
    yield from changed(wire, questions, ids)
