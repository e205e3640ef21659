"""What a peer sends is taken only in the exact shape that the protocol has."""

import json
import tracemalloc
from contextlib import suppress

import pytest

from memport.adapters.sync import wire
from memport.domain.model.errors import InvalidInput

ID = f"memory:{'a' * 20}"
CURSOR = {"revision": 1, "token": "t"}
ROW = {"ref": ID, "content": "c", "created_at": "2026-12-20", "updated_at": "2026-12-20"}
ENTRY = {"id": ID, "lineage": {"changed": 1}, "row": ROW, "vectors": {"model": "m", "width": 1, "data": "AACAPw=="}}
CHANGESET = {"entries": [ENTRY], "last_adr_number": 0}
MESSAGES = {
    wire.read_question: {"cursor": CURSOR, "marks": {ID: "m"}, "is_whole": False},
    wire.read_answer: {"cursor": CURSOR, "parcel": CHANGESET, "wanted": [ID], "is_read_only": False},
    wire.read_push: {"parcel": CHANGESET},
}


def with_a_wrong_type(value):
    """Each copy of the value in which one part has another JSON type. Rows and lineages have their own checks."""
    yield from (other for other in ("1", 1, 1.5, True, [], {}) if type(other) is not type(value))
    if isinstance(value, list):
        yield from ([wrong] for wrong in with_a_wrong_type(value[0]))
    elif isinstance(value, dict) and value not in (ROW, ENTRY["lineage"]):
        yield from (value | {key: wrong} for key, own in value.items() for wrong in with_a_wrong_type(own))


@pytest.mark.parametrize("read", MESSAGES)
def test_a_value_of_another_type_is_refused_wherever_it_is(read):
    message = {"protocol": wire.PROTOCOL} | MESSAGES[read]
    assert read(json.dumps(message | {"later": 1}).encode()) is not None
    for wrong in with_a_wrong_type(message):
        with pytest.raises(InvalidInput, match="no message of memport's sync"):
            read(json.dumps(wrong).encode())


@pytest.mark.parametrize(
    ("changeset", "words"),
    [
        ({"last_adr_number": 0}, "entries"),
        ({"entries": []}, "last_adr_number"),
        (CHANGESET | {"entries": [{"id": ID}]}, "lineage"),
        (CHANGESET | {"entries": [ENTRY | {"colour": 1}]}, "unknown field .colour"),
        (CHANGESET | {"entries": [ENTRY | {"row": ROW | {"content": "\ud800"}}]}, "no message"),
    ],
)
def test_a_push_that_lacks_a_field_or_has_a_strange_one_is_refused(changeset, words):
    with pytest.raises(InvalidInput, match=words):
        wire.read_push(json.dumps({"protocol": wire.PROTOCOL, "parcel": changeset}).encode())


def test_a_report_with_a_note_of_an_unknown_kind_is_refused():
    note = {"kind": "conflict", "subject": ID, "text": "t"}
    step = {"before": {"revision": 0, "token": ""}, "after": {"revision": 1, "token": "t"}, "altered": [ID]}
    report = {"changed": [ID], "waiting": [], "notes": [note], "step": step}
    assert wire.write_taken(wire.read_taken(report)) == report
    with pytest.raises(InvalidInput, match="kind"):
        wire.read_taken(report | {"notes": [note | {"kind": "other"}]})


@pytest.mark.parametrize("key", ["protocol", "marks", "cursor", "unknown"])
def test_a_large_list_where_a_question_has_none_is_not_kept(key):
    body = json.dumps({"protocol": wire.PROTOCOL} | MESSAGES[wire.read_question] | {key: ["ab"] * 200_000}).encode()
    tracemalloc.start()
    with suppress(InvalidInput):
        wire.read_question(body)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < len(body)
