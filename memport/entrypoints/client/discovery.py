"""Finds the daemon that a client should talk to."""

from typing import Any
from urllib.parse import urlsplit

import httpx2
from attrs import field, frozen

from memport.config.settings import Settings, is_loopback, store_mark
from memport.domain.model.errors import InvalidInput
from memport.entrypoints.client.daemon_info import instance_mark, read_card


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


async def health(url: str) -> dict[str, Any] | None:
    """What the daemon at that URL says of itself, or None if no memport daemon answers there."""
    try:
        async with Address(url, None).client() as client:
            answer = (await client.get("/healthz", timeout=30)).json()
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError):
        return None
    return answer if isinstance(answer, dict) and answer.get("name") == "mem-port" else None


async def owned_daemon(settings: Settings) -> Address | None:
    """The daemon that serves this data directory's store, with the owner's token, if one runs."""
    card = read_card(settings)
    if card and card.store == store_mark(settings):
        answer = await health(card.url)
        if answer and answer.get("instance") == instance_mark(card.operator_token):
            return Address(card.url, card.operator_token)
    return None


async def find_daemon(settings: Settings, url: str | None = None) -> Address | None:
    if url:
        return given_address(url, settings.api_key)
    defaults = Settings.defaults()
    chose_port = settings.port != defaults.port
    owned = await owned_daemon(settings)
    if not owned or (chose_port and owned.url != settings.local_url):
        answer = await health(settings.local_url)
        # Someone who names a store but no port does not mean whatever else runs on the usual port.
        if answer and (chose_port or store_mark(settings) in (answer.get("store"), store_mark(defaults))):
            return Address(settings.local_url, settings.api_key)
    return owned and Address(owned.url, settings.api_key or owned.token)
