"""Says what a restore did, how the record now stands, and what a change has left without a successor."""

from collections.abc import Sequence

from memport.domain.model.errors import quoted
from memport.domain.services.records.history import Restored
from memport.domain.services.records.supersession import Stranded
from memport.entrypoints.presenters.results import Changed, StrandedRow
from memport.ports import Adr, Record


def stranded_rows(stranded: Sequence[Stranded]) -> list[StrandedRow]:
    return [StrandedRow(one.record.id, _name(one.record), one.status) for one in stranded]


def restoration(restored: Restored, reference: str) -> Changed:
    """Its notes name no tool, so that any entrypoint can show them."""
    kept = f" from {reference} (previous version archived as {restored.replaced.id})" if restored.replaced else ""
    return Changed(
        f"Restored {restored.id}{kept}",
        restored.id,
        restored.replaced.id if restored.replaced else None,
        stranded=stranded_rows(restored.stranded),
        notes=[
            *filter(None, [_standing(restored), _split(restored)]),
            *(f"It supersedes {_named(one)} again." for one in restored.superseded),
            *(f"{_named(one)}, which was mentioned meanwhile, is now merged into it." for one in restored.absorbed),
        ],
    )


def _standing(restored: Restored) -> str | None:
    record, successor = restored.record, restored.successor
    if restored.standing == "superseded":
        return f"It is still superseded{f' by {_named(successor)}' if successor else ''}."
    if successor and restored.was == "superseded":
        return f"It is current again, beside {_named(successor)}, which had superseded it."
    if isinstance(record, Adr) and (restored.replaced or restored.was == "superseded" or record.status == "deprecated"):
        return f"It {'was archived, and ' * (restored.was == 'archived')}is {record.status}."
    if restored.was == "expired":
        until = getattr(record, "expires_at", None)
        return f"It had expired, and is current again, {f'until {until[:10]}' if until else 'with no expiry'}."
    return "It was archived, and is current again." if restored.replaced and restored.was == "archived" else None


def _split(restored: Restored) -> str | None:
    if restored.split_from is None:
        return None
    apart = f"It is no longer merged into {_named(restored.split_from)}"
    if restored.is_whole:
        return f"{apart}, and has its own mentions and relations back."
    return (
        f"{apart}, but could not be split off whole: that merge left no note of what was whose, as those of 1.1.0 did "
        "not. The other keeps the mentions, the relations and the description."
    )


def _name(record: Record) -> str:
    return record.label if isinstance(record, Adr) else quoted(record.heading or record.main_text, 60)


def _named(record: Record) -> str:
    return f"{_name(record)} ({record.id})"
