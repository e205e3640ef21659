"""Opens the store alone. It is apart from `bootstrap`, which takes a second to import."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from memport.adapters.storage import drivers
from memport.config.settings import Settings
from memport.ports import StoreProvider


@asynccontextmanager
async def open_provider(settings: Settings, url: str | None = None) -> AsyncIterator[StoreProvider]:
    provider = await drivers.connect(settings.store_config(url))
    try:
        yield provider
    finally:
        await provider.close()
