"""Which of a connection's libraries a call means, and why it cannot use one."""

from collections.abc import Sequence

from memport.domain.model.errors import Forbidden, InvalidInput, MemportError, NotFound, quoted
from memport.domain.model.names import library_key
from memport.domain.services.library.missing import close_names, suggestion
from memport.domain.services.records import history
from memport.entrypoints.commands.base.call import Call, Caller


def listed(library_ids: Sequence[str]) -> str:
    return ", ".join(map(quoted, library_ids))


async def named_library(call: Call, name: str) -> str:
    """The id of the library that a `library` argument names."""
    caller, library_id = call.caller, library_key(name, "library")
    if library_id in caller.library_ids:
        return library_id
    known = list(filter(caller.may_see, await call.memport.ports.provider.library_ids()))
    choices = f"This connection has {listed(caller.library_ids) or 'none'}."
    if library_id in known:
        raise InvalidInput(
            f"{quoted(library_id)} is not a library of this connection. {choices}",
            code="library_not_connected",
            field="library",
            library_id=library_id,
        )
    # The same words whether or not a workspace without a grant exists.
    reach, close = (
        " that this key can read" if caller.member else "",
        close_names(library_id, [*known, *caller.library_ids]),
    )
    raise NotFound(
        f"there is no library {quoted(library_id)}{reach}.{suggestion(close)} {choices}",
        code="unknown_library",
        field="library",
        library_id=library_id,
        close_names=close,
    )


async def holder_of(call: Call, record_id: str, field: str) -> str:
    """The library in which to change a record: the caller's own, unless only another has it."""
    own, *others = call.libraries
    if not others or await history.holders([own], record_id):
        return own.id
    holders = [library.id for library in await history.holders(others, record_id)]
    if holders and set(holders).isdisjoint(call.caller.writable_ids):
        raise not_writable(call.caller, holders[0], field, record_id)
    if len(holders) > 1:
        raise ambiguous(holders, field)
    return holders[0] if holders else own.id


def ambiguous(library_ids: Sequence[str], field: str | None) -> InvalidInput:
    return InvalidInput(
        f"is found in more than one library: {listed(library_ids)}.",
        code="ambiguous_library",
        field=field,
        library_ids=list(library_ids),
    )


def not_writable(caller: Caller, library_id: str, field: str, reference: str | None = None) -> Forbidden:
    """`reference` names the record that led to that library, if one did."""
    place = f"library {quoted(library_id)}"
    problem = (
        f"{reference} is in {place}, and this connection cannot write there."
        if reference
        else f"this connection cannot write in {place}."
    )
    instead = f"It can write in {listed(caller.writable_ids) or 'none'}."
    if caller.member and caller.member.is_read_only_in(library_id):
        return Forbidden(
            f"{problem} Its grant is read-only. {instead}", code="read_only_grant", field=field, library_id=library_id
        )
    return Forbidden(f"{problem} {instead}", code="library_not_writable", field=field, library_id=library_id)


async def held_elsewhere(call: Call, library_id: str, miss: NotFound, *, can_move: bool) -> MemportError | None:
    """A better error for a write that missed a record in that library, if another of the connection has it.

    A write `can_move` unless it changes a record that is in that library.
    """
    reference = f"ADR-{miss.facts['number']:04}" if miss.code == "unknown_adr" else miss.facts.get("id")
    others = [library for library in call.libraries if library.id != library_id]
    holders = [library.id for library in await history.holders(others, reference)] if reference else []
    if not holders:
        return None
    writable = [one for one in holders if one in call.caller.writable_ids]
    holder = (writable or holders)[0]
    problem, facts = f"{reference} is in library {quoted(holder)}, not in {quoted(library_id)}", {"library_id": holder}
    if str(reference).startswith("entity:") and miss.field not in ("id", "merge"):
        return InvalidInput(
            f"{problem}. Give the entity's name instead.", code="cross_library", field=miss.field, **facts
        )
    if not can_move:
        return InvalidInput(
            f"{problem}, and no link can join two libraries.", code="cross_library", field=miss.field, **facts
        )
    if not writable:
        return not_writable(call.caller, holder, miss.field or "id", reference)
    return InvalidInput(f"{problem}.", code="other_library", field=miss.field, **facts)
