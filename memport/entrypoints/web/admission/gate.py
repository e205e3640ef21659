"""Turns a request's headers into a call, or refuses it."""

import asyncio
import hmac
from pathlib import Path

from starlette.requests import Request

from memport.adapters.copilots import header_values
from memport.adapters.formats import structuring
from memport.adapters.git.checkouts import checkout_at
from memport.bootstrap import Memport
from memport.config.settings import Settings
from memport.domain.model import limits
from memport.domain.model.errors import Forbidden, InvalidInput, quoted
from memport.domain.model.names import library_key
from memport.domain.model.projects import Checkout, is_path
from memport.domain.services.accounts.access import Access, Member
from memport.domain.services.accounts.connections import Connections, is_access_token
from memport.entrypoints.client import protocol
from memport.entrypoints.commands.base.call import Call, Caller, ToolSet
from memport.entrypoints.web.admission.listeners import listener_of
from memport.entrypoints.web.admission.owner import Owner, bearer


def base_url(request: Request, settings: Settings) -> str:
    """The address under which the caller knows this daemon."""
    secure = request.url.scheme == "https" or request.headers.get("x-forwarded-proto", "").lower().startswith("https")
    return settings.base_url or f"{'https' if secure else 'http'}://{request.headers.get('host')}"


def _explorer_url(request: Request, settings: Settings) -> str | None:
    if settings.auth_required:
        return f"{base_url(request, settings)}/admin/explore"
    return f"{base_url(request, settings)}/explore" if settings.on_loopback else None


def client_address(request: Request, settings: Settings) -> str:
    hops = [hop.strip() for line in request.headers.getlist("x-forwarded-for") for hop in line.split(",")]
    hops.append(request.client.host if request.client else "")
    # Hops before those of our own proxies are whatever the caller claimed.
    return hops[-1 - settings.trusted_proxies :][0]


def header(request: Request, name: str) -> str:
    """The header's text. Clients send non-ASCII as UTF-8, Latin-1 or base64, and all must name one library."""
    value = request.headers.get(name, "").encode("latin-1")
    try:
        text = value.decode().strip()
    except UnicodeDecodeError:
        text = value.decode("latin-1").strip()
    return header_values.decode(text, f"The {name} header")


def _other_libraries(request: Request, name: str, own: str | None) -> tuple[str, ...]:
    listed = (library_key(one, name) for one in header(request, name).split(",") if one.strip())
    return tuple(one for one in dict.fromkeys(listed) if one != own)


def _reply_chars(request: Request) -> int | None:
    try:
        chars = structuring.integer(given) if (given := header(request, "reply-chars")) else None
        if chars is not None and chars < limits.FEWEST_REPLY_CHARS:
            raise ValueError(f"must be at least {limits.FEWEST_REPLY_CHARS:,}, not {chars}")
    except ValueError as problem:
        raise InvalidInput(f"The reply-chars header {problem}.") from None
    return chars


def _tools(request: Request) -> ToolSet:
    match (given := header(request, "tools")).lower():
        case "core":
            return "core"
        case "" if _workspace(request) and not header(request, "library-id"):
            # ChatGPT can send no header of ours, so it names its library in the URL.
            return "research"
        case "all" | "":
            return "all"
    raise InvalidInput(f"The tools header must be core or all, not {quoted(given)}. Leave it out for all.")


def _switch(request: Request, name: str, default: bool) -> bool:
    try:
        return structuring.boolean(header(request, name) or default)
    except ValueError as problem:
        raise InvalidInput(f"The {name} header {problem}.") from None


def _workspace(request: Request) -> str | None:
    """The library that the URL `/mcp/WORKSPACE` names."""
    named = request.path_params.get("workspace", "").removesuffix("/")
    return library_key(named, "The URL's workspace") if named else None


class Gate:
    def __init__(self, memport: Memport, operator_token: str, owner: Owner) -> None:
        self._memport = memport
        self._owner = owner
        self._settings = memport.settings
        self._access = Access(memport.accounts)
        self._connections = Connections(memport.accounts)
        self._operator_token = operator_token

    def _is_operator(self, request: Request) -> bool:
        return hmac.compare_digest((bearer(request) or "").encode(), self._operator_token.encode())

    def is_owner(self, request: Request) -> bool:
        """Whether no account limits the caller."""
        return not self._settings.auth_required or self._is_operator(request)

    async def _member(self, request: Request) -> Member | None:
        """The holder of the request's key or token, or None if no account limits the caller."""
        if self.is_owner(request):
            return None
        token, workspace = bearer(request), _workspace(request)
        # An app's token is good at its workspace's URL, and nowhere else.
        if token and workspace and is_access_token(token):
            return await self._connections.admit(token, workspace)
        return await self._access.admit(token)

    async def require_admin(self, request: Request) -> None:
        member = await self._member(request)
        if member and not member.user.is_admin:
            raise Forbidden("This needs an admin's key.")

    async def call(self, request: Request, library_id: str | None = None) -> Call:
        return Call(
            self._memport, await self._caller(request, library_id), cancellation=request.scope.get("cancellation")
        )

    async def _caller(self, request: Request, library_id: str | None) -> Caller:
        member = await self._member(request)
        named = library_id or header(request, "library-id")
        own = library_key(named) if named else _workspace(request)
        if _workspace(request) not in (None, own):
            raise InvalidInput("The library-id header names another library than the URL does. Leave it out.")
        also, writable = (_other_libraries(request, name, own) for name in ("also-libraries", "write-libraries"))
        if len(also) > limits.ALSO_LIBRARIES:
            raise InvalidInput(f"also-libraries names more than the limit of {limits.ALSO_LIBRARIES} libraries.")
        if unread := [name for name in writable if name not in also]:
            raise InvalidInput(f"write-libraries names {quoted(unread[0])}, which also-libraries must name too.")
        read_only = _switch(request, "read-only", False)
        writable = () if read_only else writable
        if member:
            levels = {name: member.is_read_only_in(name) for name in (own, *also) if name}
            read_only = read_only or levels.get(own or "", all(member.grants.values()))
            writable = tuple(name for name in writable if not levels[name])
        names_paths = not member and await self._owner.whose(request) == "owner"
        return Caller(
            role="owner" if self._is_operator(request) else "client",
            library_id=own,
            also_library_ids=also,
            write_library_ids=writable,
            read_only=read_only,
            author=member.user.name if member else None,
            apps=_switch(request, "mcp-apps", self._settings.mcp_apps),
            tools=_tools(request),
            reply_chars=_reply_chars(request),
            remote_url=base_url(request, self._settings) if member else None,
            explorer_url=_explorer_url(request, self._settings),
            names_paths=names_paths,
            member=member,
            checkout=await self._checkout(request, names_paths),
            loaded_files=frozenset(header(request, protocol.LOADED_HEADER).split()),
            file_check=protocol.read_file_check(header(request, protocol.OUTDATED_HEADER)),
            listener=listener_of(request),
        )

    async def _checkout(self, request: Request, names_paths: bool) -> Checkout | None:
        """An editor can send its folder as the project, which only a daemon of the same user may look into."""
        project = header(request, protocol.PROJECT_HEADER)
        if not project:
            return None
        if "${" in project:
            raise InvalidInput(
                f"The project header is {quoted(project)}, which the client did not fill in. "
                "Open a folder, or leave the header out."
            )
        checkout = protocol.read_checkout(project, header(request, protocol.CHECKOUT_HEADER))
        if names_paths and checkout.made_at is None and is_path(checkout.project):
            return await asyncio.to_thread(checkout_at, Path(project), self._settings.data_dir) or checkout
        return checkout
