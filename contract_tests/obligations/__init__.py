"""A driver's specification. Each public coroutine of these modules is one obligation, stated by its name."""

import inspect

import pytest

from contract_tests.obligations import accounts, graph, libraries, records, transactions, vectors

OBLIGATIONS = {
    name: function
    for module in (records, vectors, graph, transactions, libraries, accounts)
    for name, function in vars(module).items()
    if inspect.iscoroutinefunction(function) and function.__module__ == module.__name__ and name[0] != "_"
}


async def check(name, engine):
    try:
        await OBLIGATIONS[name](engine)
    except (Exception, pytest.fail.Exception) as error:
        raise AssertionError(f"Broken obligation: {name.replace('_', ' ')}.\n{error}") from error
