"""A workspace as an OAuth resource: the URL `/mcp/WORKSPACE`."""

from urllib.parse import quote, unquote, urlsplit

from memport.domain.model.errors import InvalidInput
from memport.domain.model.names import library_key

PREFIX = "/mcp/"
METADATA_PATH = "/.well-known/oauth-protected-resource"


def resource_url(base: str, library_id: str) -> str:
    return f"{base}{PREFIX}{quote(library_id, safe='')}"


def typed_path(raw_path: bytes) -> str:
    """The path with the client's own escapes, since it compares the resource letter by letter."""
    return quote(raw_path, safe="/%:@!$&'()*+,;=")


def _origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


def workspace_in(resource: str | None, base: str) -> str:
    try:
        parts, start = urlsplit(resource or ""), urlsplit(base).path + PREFIX
        is_ours = _origin(resource or "") == _origin(base) and not (parts.query or parts.fragment)
        if is_ours and parts.path.startswith(start):
            return library_key(unquote(parts.path.removeprefix(start).removesuffix("/")))
    except (ValueError, InvalidInput):
        pass
    raise InvalidInput(f"must be a workspace's URL: {base}{PREFIX}WORKSPACE. Give the app that one.", field="resource")
