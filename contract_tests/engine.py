"""A part of an engine that no other test touches."""

import uuid
from contextlib import asynccontextmanager

from memport.adapters.storage import drivers
from memport.ports import StoreConfig


class Engine:
    def __init__(self, url, folder):
        self.folder = folder
        self.config = StoreConfig(url.replace("{tmp}", str(folder)), prefix=f"t{uuid.uuid4().hex[:8]}_")

    async def connect(self, config):
        return await drivers.connect(config)

    @asynccontextmanager
    async def provider(self, config=None):
        provider = await self.connect(config or self.config)
        try:
            yield provider
        finally:
            await provider.close()

    @asynccontextmanager
    async def library(self):
        async with self.provider() as provider:
            yield await provider.create("main")
