"""What `connect` finds out about a connection: whether the daemon takes it, and whether its libraries exist."""

from collections.abc import Sequence
from contextlib import suppress

import httpx2
from attrs import evolve

from memport.bootstrap import open_memport
from memport.config.settings import Settings
from memport.domain.model.errors import InvalidInput, MemportError, Unavailable
from memport.entrypoints.cli.wording import explain
from memport.entrypoints.client.daemon_info import instance_mark, read_card, read_lasting_token
from memport.entrypoints.client.discovery import Address, find_daemon, health
from memport.entrypoints.client.remote import refusal
from memport.entrypoints.commands.calls import Call, Caller

_ACCEPT = {"accept": "application/json, text/event-stream"}


async def try_connection(address: Address, headers: dict[str, str]) -> None:
    """Raises `InvalidInput` if the daemon refuses it, and `Unavailable` if no daemon answers."""
    try:
        async with address.client(headers | _ACCEPT) as http:
            response = await http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "ping"}, timeout=15)
    except httpx2.HTTPError as error:
        reason = str(error) or type(error).__name__
        raise Unavailable(f"Not checked: nothing answers at {address.url} ({reason}).") from None
    if response.status_code in (400, 401, 403):
        raise InvalidInput(f"The daemon at {address.url} refused this connection: {explain(refusal(response))}")
    if not (response.is_success and '"jsonrpc"' in response.text):
        raise Unavailable(f"Not checked: {explain(refusal(response))}")


async def with_owners_token(settings: Settings, url: str) -> Settings:
    """With the data directory's token as the key, if the daemon there is its own and cannot tell who we are."""
    card, token, answer = read_card(settings), read_lasting_token(settings), None
    if card and token and not settings.api_key:
        answer = await health(url)
    # So that the token goes to no other daemon.
    if card and answer and answer.get("instance") == instance_mark(card.operator_token):
        with suppress(httpx2.HTTPError):
            async with Address(url, None).client() as http:
                response = await http.post("/cancel", timeout=15)
            if response.status_code == 403 and refusal(response).code == "unknown_user_of_socket":
                return evolve(settings, api_key=token)
    return settings


async def missing_at_daemon(address: Address, library_ids: Sequence[str]) -> list[str]:
    """A note for each library that does not exist. It is only advice, so a failure gives none."""
    # The cheapest call whose reply has that note.
    listing = {"name": "list_adrs", "arguments": {"limit": 1}}
    request, notes = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": listing}, []
    with suppress(httpx2.HTTPError, ValueError, LookupError):
        async with address.client(_ACCEPT) as http:
            for library_id in library_ids:
                response = await http.post(
                    "/mcp", json=request, headers={b"library-id": library_id.encode()}, timeout=15
                )
                rows, *own = (block["text"] for block in response.json()["result"]["content"])
                notes += own if rows == "[]" else []
    return notes


async def missing_in_store(settings: Settings, library_ids: Sequence[str]) -> list[str]:
    """The same from the data directory's store, if there is one and no daemon has it open."""
    if settings.db_url or not any(settings.data_dir.glob("store*")) or await find_daemon(settings):
        return []
    with suppress(MemportError):
        async with open_memport(settings) as memport:
            call = Call(memport, Caller(library_id=library_ids[0], also_library_ids=tuple(library_ids[1:])))
            return [one.note for one in await call.missing_libraries()]
    return []
