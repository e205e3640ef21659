"""Records as the documents that ChatGPT's research reads and cites, within a number of bytes."""

import json
from collections.abc import Sequence
from urllib.parse import urlencode

from memport.domain.model import turns
from memport.domain.model.errors import InvalidInput
from memport.domain.model.skill_keys import FRONT_MATTER
from memport.domain.services.records.history import RecordDetails
from memport.domain.services.search.recall import Recalled
from memport.entrypoints.presenters import paging, prose, replies, rows
from memport.entrypoints.presenters.rows import Row
from memport.ports import Adr, Entity, Episode, Record, Relation

_TITLE_CHARS, _FACT_CHARS = 150, 60
# A page's number and the next one's id, in the text and in the metadata.
_PAGING_BYTES = 300
_FEWEST_TEXT_BYTES = 100
_FACTS = ("kind", "memory_type", "entity_type", "status", "source", "author", "project", "subject", "conversation_id")


def results(found: Sequence[Recalled], explorer_url: str | None, most_bytes: int) -> Row:
    """A turn of a conversation is a document by itself, so that fetching it gives what matched."""
    shown = [
        {
            "id": one.record.id,
            "title": _title(one.record, one.whole),
            "url": _url(explorer_url, one.library_id, one.record.id),
        }
        for one in found
    ]
    while shown and replies.whole({"results": shown}).size > most_bytes:
        shown.pop()
    return {"results": shown}


def document(details: RecordDetails, page: int, explorer_url: str | None, most_bytes: int) -> Row:
    record, links, fields = details.record, dict(details.links), rows.full(details.record)
    if details.later_turns and isinstance(record, Episode):
        fields["content"] = turns.joined([record, *details.later_turns])
    metadata = {name: rows.one_line(fields[name], _FACT_CHARS) for name in _FACTS if name in fields}
    metadata |= rows.row(record, "date" if isinstance(record, Record) else "created_at")
    # A relation has no page, and is shown on those of its entities.
    shown_id = record.from_id if isinstance(record, Relation) else record.id
    shown = {
        "id": record.id,
        "title": (
            _title(record, links.get("conversation_id"))
            if isinstance(record, Record)
            else rows.one_line(record.relation_type, _TITLE_CHARS)
        ),
        "text": "",
        "url": _url(explorer_url, details.library_id, shown_id),
        "metadata": metadata,
    }
    room = max(most_bytes - replies.whole(shown).size - _PAGING_BYTES, _FEWEST_TEXT_BYTES)
    pages = paging.slices(_text(details, fields), room)
    if page > len(pages):
        raise InvalidInput(f"must end in at most #{len(pages)} for this record, not #{page}.", field="id")
    shown["id"] = record.id if page == 1 else f"{record.id}#{page}"
    if page == len(pages):
        return shown | {"text": pages[-1]}
    following = f"{record.id}#{page + 1}"
    text = f"{pages[page - 1]}\n\n[Page {page} of {len(pages)}. For the next, fetch {following}]"
    return shown | {"text": text, "metadata": metadata | {"next": following}}


def _url(explorer_url: str | None, library_id: str, record_id: str) -> str:
    """Empty where there is no page to open, which makes ChatGPT use the result without citing it."""
    return f"{explorer_url}/record?{urlencode({'library': library_id, 'id': record_id})}" if explorer_url else ""


def _title(record: Record, whole: Record | None) -> str:
    title = rows.one_line((whole or record).heading or record.main_text, _TITLE_CHARS)
    if whole and isinstance(record, Episode):
        return f"{title} (turn {record.turn})"
    return f"{title} ({record.status})" if isinstance(record, Adr) and record.status != "accepted" else title


def _text(details: RecordDetails, fields: Row) -> str:
    """All that it says, after whatever makes it out of date."""
    record = details.record
    if isinstance(record, Relation):
        ends = {field: entity.heading for field, entity in details.links}
        return f"{ends.get('from')} {record.relation_type} {ends.get('to')}"
    said = {name: fields[name] for name in prose.FIELDS if fields.get(name)}
    if FRONT_MATTER in fields:
        said = {"front matter": fields[FRONT_MATTER], **said}
    if isinstance(record, Entity):
        said = {"name": record.name, "aliases": ", ".join(record.aliases), **said}
        said["attributes"] = json.dumps(fields["attributes"], ensure_ascii=False) if fields["attributes"] else ""
    parts = [text if name == "content" else f"{name.capitalize()}: {text}" for name, text in said.items() if text]
    return "\n\n".join([*_warnings(record, details), *parts])


def _warnings(record: Record, details: RecordDetails) -> list[str]:
    successors = [one.id for one in details.backlinks] if isinstance(record, Adr) else []
    if newer := record.version_of or getattr(record, "superseded_by", None) or next(iter(successors), None):
        return [f"[Replaced by {newer}]"]
    expiry = rows.row(record, record.expiry_field or "").values()
    return ["[Archived]"] if record.archived else [f"[Holds until {moment}]" for moment in expiry]
