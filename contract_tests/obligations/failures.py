"""Failures reach the domain as our errors, never as an engine's."""

from contextlib import suppress
from functools import partial

from contract_tests import port
from contract_tests.content import Content
from contract_tests.obligations.every_method import calls
from contract_tests.samples import make
from memport.ports import Batch, Memory, Unavailable, User


async def no_method_lets_an_engines_exception_out(engine):
    """Closing the provider is the one way to take any engine away from under its driver."""
    async with engine.provider() as provider:
        store, content = await provider.create("main"), Content(range(3), seed=1)
        batch = Batch((await content.write_to(store)).commits[-1].head)
        batch.put(make(Memory, 9))
    attempts = {
        "bulk.commit": partial(store.bulk.commit, batch),
        "control.revision": provider.control.revision,
        "control.commit": partial(provider.control.commit, 0, [make(User, 1)]),
        "open": partial(provider.open, "main"),
        "create": partial(provider.create, "other"),
        "unlist": partial(provider.unlist, "main", 1),
        "library_ids": provider.library_ids,
    }
    for owner, sub_stores in ((store, port.LIBRARY_SUB_STORES), (provider.control, port.ACCOUNT_TABLES)):
        for sub_store, method, question in calls(sub_stores, content, range(3)):
            call = partial(getattr(sub_store.of(owner), method), *question.arguments)
            attempts.setdefault(f"{sub_store.name}.{method}", call)
    try:
        for name, attempt in attempts.items():
            try:
                await attempt()
            except Exception as error:
                assert isinstance(error, Unavailable) or type(error) is ValueError, f"{name} raised {error!r}"
    finally:
        # It may have connected again.
        with suppress(Unavailable, ValueError):
            await provider.close()
