import os

import pytest

from tests.support.machines import file_of

FACT = "The queue is RabbitMQ."


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "notes"


@pytest.fixture
async def key(a, folder):
    """A memory in a synced folder, beside another."""
    await a.tools.remember("Deploys run on Friday.")
    key = await a.tools.remember(FACT, entity_refs=["api"])
    await a.sync(folder)
    return key


@pytest.fixture
def path(folder, key):
    return file_of(folder, key)


async def said(machine, key):
    return (await machine.record(key)).content, sorted(one.content for one in await machine.versions(key))


async def contents(machine):
    return sorted(one.content for one in await machine.live("memory"))


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
