"""Reaches the daemon without the usual client, which takes longer to import than a search takes."""

import json
import socket
from typing import Any, NamedTuple
from urllib.parse import quote, urlsplit

from memport.domain.model.errors import InvalidInput, Unavailable
from memport.domain.model.names import digest
from memport.entrypoints.hooks.setup import Setup, usual_data_dir
from memport.entrypoints.presenters import error_json

_USUAL_PORT = "8787"
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_SECONDS = 120


class Daemon(NamedTuple):
    url: str
    key: str | None

    def ask(self, setup: Setup, method: str, arguments: dict[str, Any]) -> Any:
        if self.key and not (self.key.isascii() and self.key.isprintable()):
            raise InvalidInput("The key has characters that none of ours has. Copy it again.")
        headers = setup.headers | ({"authorization": f"Bearer {self.key}"} if self.key else {})
        body = json.dumps({"method": method, "arguments": arguments}).encode()
        status, data = _request("POST", f"{self.url}/client", headers, body)
        try:
            answer = json.loads(data)
            if status == 200:
                return answer["result"]
            error = error_json.load(answer)
        except (ValueError, KeyError, TypeError, AttributeError):
            error = Unavailable(f"The daemon answered {status}. Is it memport, and no older than this command?")
        raise error


def running(setup: Setup) -> Daemon | None:
    """The plain cases of `discovery.find_daemon`. A worker settles the others."""
    if setup.url:
        return Daemon(setup.url, setup.key)
    try:
        card = json.loads((setup.data_dir / "daemon.json").read_bytes())
        url, token = card["url"], card["operator_token"]
        is_meant = setup.port in (None, "0", _USUAL_PORT, url.rpartition(":")[2])
        # So that the token never goes to whatever took a dead daemon's port.
        if is_meant and _health(url).get("instance") == digest(token)[:16]:
            return Daemon(url, setup.key or token)
    except (OSError, ValueError, KeyError, TypeError):
        pass
    url = f"http://127.0.0.1:{setup.port or _USUAL_PORT}"
    is_meant = setup.port not in (None, _USUAL_PORT) or setup.data_dir == usual_data_dir()
    return Daemon(url, setup.key) if is_meant and _health(url).get("name") == "mem-port" else None


def _health(url: str) -> dict[str, Any]:
    try:
        answer = json.loads(_request("GET", f"{url}/healthz", {}, None)[1])
    except (Unavailable, InvalidInput, ValueError):
        return {}
    return answer if isinstance(answer, dict) else {}


def _request(method: str, url: str, headers: dict[str, str], body: bytes | None) -> tuple[int, bytes]:
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host or parts.scheme not in ("http", "https"):
        raise InvalidInput("--url must look like https://memory.example.com.")
    if parts.scheme != "http" or host not in _LOOPBACK:
        return _request_elsewhere(method, url, headers, body, host)
    # Importing http.client takes longer than a search. In HTTP/1.0 an answer is all that comes until the close.
    fields = {"host": parts.netloc.rpartition("@")[2], "content-length": len(body or b""), **headers}
    head = "\r\n".join(
        [f"{method} {quote(parts.path)} HTTP/1.0", *(f"{name}: {fields[name]}" for name in fields), "\r\n"]
    )
    try:
        with socket.create_connection((host, port or 80), _SECONDS) as connection, connection.makefile("rb") as answer:
            connection.sendall(head.encode() + (body or b""))
            start, _, data = answer.read().partition(b"\r\n\r\n")
        return int(start.split()[1]), data
    except (OSError, ValueError, IndexError) as error:
        raise _unreachable(f"{host}:{port}", error) from None


def _request_elsewhere(
    method: str, url: str, headers: dict[str, str], body: bytes | None, host: str
) -> tuple[int, bytes]:
    """With the proxies and authorities that our other commands use."""
    import httpx2

    try:
        response = httpx2.request(
            method, url, headers=headers, content=body, timeout=_SECONDS, trust_env=host not in _LOOPBACK
        )
    except httpx2.HTTPError as error:
        raise _unreachable(host, error) from None
    return response.status_code, response.content


def _unreachable(place: str, error: Exception) -> Unavailable:
    return Unavailable(f"Cannot talk to the daemon at {place} ({error or type(error).__name__}).")
