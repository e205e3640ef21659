"""The public surface, as lines of text."""

import inspect
from types import SimpleNamespace

import attrs
import click

import memport
import memport.ports
from memport.config.settings import Settings
from memport.entrypoints.cli.app import cli
from memport.entrypoints.commands import arguments
from memport.entrypoints.mcp.tools import TOOLS
from memport.entrypoints.web.app import make_app
from memport.entrypoints.web.rpc.readiness import Readiness


def routes(auth):
    """Every method and path. Building the routes touches no service."""
    settings = attrs.evolve(Settings.defaults(), auth=auth)
    app = make_app(SimpleNamespace(settings=settings, accounts=None), "token", Readiness(None))
    return {
        f"{method} {route.path}" for route in app.routes for method in route.methods or ["POST"] if method != "HEAD"
    }


def commands(command=cli, name="mem-port"):
    yield name, command
    for child, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, f"{name} {child}")


def _signature(function):
    parameters = inspect.signature(function).parameters.values()
    return [
        (one.name, one.default is one.empty and "VAR" not in one.kind.name) for one in parameters if one.name != "self"
    ]


def _members(kind):
    """With those inherited from our own classes: a caller cannot tell where a method is written."""
    bases = [base for base in reversed(kind.__mro__) if base.__module__.startswith(("memport", "contract_tests"))]
    return {name: member for base in bases for name, member in vars(base).items()}


def _python(name, value):
    """Names, each with whether a caller must give it."""
    yield name, False
    if inspect.isclass(value) and attrs.has(value):
        yield from (
            (f"{name}.{field.name}", field.init and field.default is attrs.NOTHING) for field in attrs.fields(value)
        )
    if inspect.isclass(value):
        for member, function in _members(value).items():
            if member[0] != "_" and (inspect.isfunction(function) or isinstance(function, property)):
                yield from _python(f"{name}.{member}", function)
    elif inspect.isfunction(value):
        yield from ((f"{name}({parameter})", required) for parameter, required in _signature(value))


def surface():
    """A name that must be given is marked, since making one required, or adding one, breaks callers."""
    items = []
    for name, tool in TOOLS.items():
        schema = arguments.schema(tool)
        items.append((f"tool {name}", False))
        for argument, own in schema["properties"].items():
            items.append((f"tool {name}({argument}: {own['type']})", argument in schema.get("required", ())))
            items += [(f"tool {name}({argument}={value})", False) for value in own.get("items", own).get("enum", ())]
    for name, command in commands():
        items.append((f"command {name}", False))
        for parameter in command.params:
            flags = (
                parameter.opts + parameter.secondary_opts
                if isinstance(parameter, click.Option)
                else [parameter.name.upper()]
            )
            items += [(f"command {name} {flag}", parameter.required) for flag in flags]
    items += [(f"setting MEM_PORT_{field.name.upper()}", False) for field in attrs.fields(Settings)]
    forms_and_assets = ("POST /admin", "POST /explore", "GET /static", "POST /operator", "POST /client", "POST /cancel")
    items += [
        (f"route {route}", False)
        for route in routes("off") | routes("required")
        if not route.startswith(forms_and_assets)
    ]
    for module in (memport, memport.ports):
        items += [
            (f"python {name}", required)
            for own in module.__all__
            for name, required in _python(f"{module.__name__}.{own}", getattr(module, own))
        ]
    return {line + " (required)" * required for line, required in items}
