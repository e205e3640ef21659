"""Calling a daemon over HTTP."""

import ipaddress
import json
import ssl
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import httpx2
from attrs import field, frozen

from memport.domain.model.errors import InvalidInput
from memport.ports.progress import Progress, no_progress


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@frozen
class Address:
    url: str
    token: str | None = field(repr=False)

    def client(self, headers: dict[str, str] | None = None) -> httpx2.AsyncClient:
        sent = {**(headers or {}), **({"authorization": f"Bearer {self.token}"} if self.token else {})}
        return httpx2.AsyncClient(
            base_url=self.url,
            headers={name.encode(): value.encode() for name, value in sent.items()},
            timeout=httpx2.Timeout(None, connect=10),
            # Loading the authorities' certificates takes longer than most calls, so plain HTTP trusts none.
            verify=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if self.url.startswith("http://") else True,
            # A proxy named in the environment cannot reach this machine's loopback.
            trust_env=not is_loopback(urlsplit(self.url).hostname or ""),
        )


def given_address(url: str, key: str | None) -> Address:
    try:
        usable = httpx2.URL(url).scheme in ("http", "https") and urlsplit(url).hostname
    except (httpx2.InvalidURL, ValueError):
        usable = False
    if not usable:
        raise InvalidInput("must look like https://memory.example.com.", code="bad_argument", field="url")
    return Address(url.rstrip("/").removesuffix("/mcp"), key)


async def final_answer(response: httpx2.Response, progress: Progress = no_progress) -> Any:
    """Reads lines of progress to their end, and returns the one with a result or an error, if one came."""
    answer = None
    async for line in lines_of(response):
        with suppress(ValueError, RecursionError):
            match json.loads(line):
                case {"progress": [stage, done, total]}:
                    progress(stage, done, total)
                case ({"result": _} | {"error": _}) as final:
                    answer = final
    return answer


async def lines_of(response: httpx2.Response) -> AsyncIterator[bytes]:
    """httpx2's own reader refuses a line over 1 MB, and the report on a large library is one longer line."""
    begun: list[bytes] = []
    async for block in response.aiter_bytes():
        *ends, rest = block.split(b"\n")
        for end in ends:
            yield b"".join([*begun, end])
            begun.clear()
        begun.append(rest)
    if last := b"".join(begun):
        yield last
