"""A driver's specification. Each public coroutine of these modules is one obligation, stated by its name."""

import inspect

import pytest

from contract_tests.obligations import (
    accounts,
    every_method,
    failures,
    graph,
    libraries,
    lineages,
    records,
    tickets,
    transactions,
    unlisting,
    upgrades,
    usage,
    vectors,
)

_MODULES = (
    records,
    vectors,
    graph,
    transactions,
    lineages,
    usage,
    libraries,
    unlisting,
    accounts,
    tickets,
    every_method,
    upgrades,
    failures,
)
OBLIGATIONS = {
    name: function
    for module in _MODULES
    for name, function in vars(module).items()
    if inspect.iscoroutinefunction(function) and function.__module__ == module.__name__ and name[0] != "_"
}
# These write thousands of rows, and take most of the suite's time.
LARGE = (
    "every_read_returns_thousands_of_rows_whole",
    "more_than_32766_rows_fit_in_one_operation",
    "the_log_keeps_exactly_the_latest_commits",
)


async def check(name, engine):
    try:
        await OBLIGATIONS[name](engine)
    except (Exception, pytest.fail.Exception) as error:
        raise AssertionError(f"Broken obligation: {name.replace('_', ' ')}.\n{error}") from error
