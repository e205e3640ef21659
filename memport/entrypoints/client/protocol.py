"""A command and its failure as JSON, on the daemon's route for clients. A hook loads this, so it imports little.

Adding a command, an optional argument or a field of a result needs no new number: a client sends only the arguments
that it was given, and ignores fields that it does not know. Any other change raises `PROTOCOL`.
"""

import json
import os
from collections.abc import Iterable
from itertools import islice
from typing import Any
from urllib.parse import urlencode

from memport.adapters.copilots import header_values
from memport.domain.model import errors
from memport.domain.model.deleted_files import FileCheck
from memport.domain.model.errors import InvalidInput, MemportError, Unauthenticated, Unavailable, quoted
from memport.domain.model.names import digest
from memport.domain.model.projects import Checkout, typed_name

PROTOCOL = 2
ROUTE = "/client"
# A client names its request by a random token in this header, and can then have it stopped.
CALL_HEADER = "memport-call"
AUTHOR_HEADER = "memport-author"
# Anyone can send the first. Our own clients add the second: the rest of the `Checkout`, as JSON.
PROJECT_HEADER, CHECKOUT_HEADER = "project", "memport-checkout"
# From a hook: `Caller.loaded_files`, with spaces between.
LOADED_HEADER = "memport-loaded"
# From a client that can check files: a dash, and then `FileCheck.outdated`, with spaces between.
OUTDATED_HEADER = "memport-outdated"
# From a hook or a bridge: the fields of a `Listener`, as in a query.
LISTENER_HEADER = "memport-listener"
# Within what proxies allow a header.
_MOST_OUTDATED, _LISTENER_CHARS = 200, 200
# A client that accepts this gets lines of progress before the result.
PROGRESS_TYPE = "application/x-ndjson"

_NO_JSON = (TypeError, ValueError, RecursionError)
_CLASSES = {name: one for name, one in vars(errors).items() if isinstance(one, type) and issubclass(one, MemportError)}


def checkout_headers(checkout: Checkout | None) -> dict[str, str]:
    if checkout is None:
        return {}
    rest = {CHECKOUT_HEADER: header_values.as_base64(json.dumps(checkout[1:]))} if checkout.made_at else {}
    return {PROJECT_HEADER: header_values.encode(checkout.project), **rest}


def read_checkout(project: str, rest: str) -> Checkout:
    """From those headers, once decoded."""
    field = f"The {PROJECT_HEADER} header"
    name = typed_name(project, field)
    if not rest:
        return Checkout(name)
    try:
        return Checkout.from_json(name, *json.loads(rest))
    except (InvalidInput, ValueError, TypeError, AttributeError, KeyError, RecursionError):
        raise InvalidInput(f"The {CHECKOUT_HEADER} header is for memport's own clients. Leave it out.") from None


def outdated_headers(ids: Iterable[str] = ()) -> dict[str, str]:
    return {OUTDATED_HEADER: " ".join(["-", *islice(ids, _MOST_OUTDATED)])}


def read_file_check(value: str) -> FileCheck | None:
    return FileCheck(value.split()[1:]) if value else None


def listener_headers(client: str, conversation_id: str, occasion: str, *, is_subagent: bool = False) -> dict[str, str]:
    """For one answer, and for any second try at it."""
    said = {"client": client, "conversation": conversation_id, "occasion": occasion, "answer": os.urandom(8).hex()}
    said |= {"subagent": "1"} if is_subagent else {}
    return {LISTENER_HEADER: urlencode({name: one[:_LISTENER_CHARS] for name, one in said.items()}, errors="replace")}


def write_request(name: str, arguments: dict[str, Any]) -> bytes:
    try:
        return json.dumps({"protocol": PROTOCOL, "command": name, "arguments": arguments}).encode()
    except _NO_JSON:
        for field, value in arguments.items():
            try:
                json.dumps(value)
            except _NO_JSON:
                raise InvalidInput(
                    f"must hold only JSON values, not {quoted(value)}.", code="bad_argument", field=field
                ) from None
        raise


def read_request(body: bytes) -> tuple[str, dict[str, Any]]:
    try:
        request = json.loads(body)
    except (ValueError, RecursionError):
        raise InvalidInput("The request is not JSON.") from None
    match request:
        case {"protocol": int(theirs), "command": str(name), "arguments": dict(arguments)} if theirs == PROTOCOL:
            return name, arguments
        case {"protocol": int(theirs)} if theirs > PROTOCOL:
            raise older_daemon()
    # With this status, a 1.1.0 client goes through the tools where it can.
    raise Unavailable(
        "This client is older than the daemon. Upgrade memport on this machine.", code="old_client", status=404
    )


def older_daemon() -> Unavailable:
    return Unavailable(
        "The daemon is older than this client, and cannot do that. If memport was upgraded on its machine, restart the "
        "daemon. Otherwise upgrade it there first.",
        code="old_daemon",
    )


def instance_fingerprint(operator_token: str) -> str:
    """A hash of the token. /healthz shows it, so the token never goes to whatever took a dead daemon's port."""
    return digest(operator_token)[:16]


def another_store(url: str, data_dir: object) -> InvalidInput:
    return InvalidInput(
        f"The daemon at {url} serves another store than that of {data_dir}. Nothing was done. "
        "Pass --data-dir with that daemon's data directory, or, to work on this one, --data-dir without --port.",
        code="another_store",
    )


def dump_error(error: MemportError) -> dict[str, Any]:
    name = next(one.__name__ for one in type(error).__mro__ if one.__name__ in _CLASSES)
    details = {"class": name, "message": error.message, "code": error.code, "field": error.field, "facts": error.facts}
    return {"error": str(error), "details": details, "protocol": PROTOCOL}


def load_error(body: dict[str, Any]) -> MemportError:
    """Raises KeyError or TypeError if the body is not one of ours."""
    if details := body.get("details"):
        error = _CLASSES.get(details["class"], MemportError)(
            details["message"], code=details["code"], field=details["field"]
        )
        error.facts = details["facts"]
        return error
    return MemportError(body["error"]["message"] if isinstance(body["error"], dict) else body["error"])


def refusal(status: int, data: bytes, url: str) -> MemportError:
    """The error behind an answer that is no success."""
    try:
        body = json.loads(data)
        error = load_error(body)
    except (ValueError, KeyError, TypeError, AttributeError):
        return Unavailable(f"{url} answered {status}. Is it a memport daemon? If it is an older one, upgrade it.")
    if status == 404 and url.endswith(ROUTE) and "protocol" not in body:
        return older_daemon()
    return Unauthenticated(error.message) if status == 401 else error
