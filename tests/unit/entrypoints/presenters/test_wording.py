"""The domain's errors name no tool and no flag. Each entrypoint adds its own advice."""

import ast
import re

import click
import pytest

from memport import InvalidInput, NotFound
from memport.domain.model.errors import Damaged, Unauthenticated
from memport.entrypoints.cli.app import cli
from memport.entrypoints.cli.console import wording as command_line
from memport.entrypoints.cli.library.contents import export
from memport.entrypoints.commands.registry import TOOLS
from memport.entrypoints.mcp import wording as mcp
from tests.support.parts import ROOT


@pytest.fixture(scope="module")
def calls():
    """Those of the files that give an error a code."""
    texts = [path.read_text("utf-8") for path in (ROOT / "memport").rglob("*.py")]
    return [
        node for text in texts if "code=" in text for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)
    ]


def test_no_text_in_the_domain_names_a_tool_a_command_or_a_flag():
    names = "|".join(name for name in TOOLS if "_" in name)
    for path in (ROOT / "memport" / "domain").rglob("*.py"):
        # These list other programs' flags.
        if path.name in ("shell.py", "triggers.py"):
            continue
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str) and id(node) not in docstrings:
                assert not re.search(rf"{names}|recall |mem-port |--[a-z]", node.value), f"{path.name}:{node.lineno}"


@pytest.mark.parametrize("advice", [mcp._ADVICE, command_line._ADVICE], ids=["mcp", "command line"])
def test_all_advice_is_for_an_error_that_exists_and_uses_its_facts(advice, calls):
    facts = {error.default_code: set() for error in (Unauthenticated, Damaged)}
    for keywords in ({one.arg: one.value for one in call.keywords} for call in calls):
        if "code" in keywords:
            code = ast.unparse(keywords["code"]).removeprefix("f").strip("'")
            facts |= {code.format(kind=kind): set(keywords) for kind in ("entity", "skill")}
    for code, text in advice.items():
        assert set(re.findall(r"{(\w+)}", text)) <= facts[code]


def test_one_error_in_the_words_of_each_entrypoint():
    error = NotFound("no entity is called 'x'.", code="unknown_entity", field="entity_ids", close_names=[])
    assert str(error) == "entity_ids: no entity is called 'x'."
    assert mcp.explain(error) == f"{error} recall with kinds ['entity'] lists them."
    assert (
        command_line.explain(error, export)
        == "--entity-ids: no entity is called 'x'. mem-port search --kinds entity lists them."
    )
    assert mcp.explain(InvalidInput("must be {text}.", field="name")) == "name must be {text}."


@pytest.mark.parametrize(
    ("given", "text", "hinted"),
    [
        ({"data_dir": "/a b"}, "Run: mem-port admin list.", "Run: mem-port admin list --data-dir '/a b'."),
        ({"port": "9"}, "mem-port serve, or mem-port doctor", "mem-port serve --port 9, or mem-port doctor --port 9"),
        ({"url": "https://x"}, "Run: mem-port purge", "Run: (on the daemon's machine) mem-port purge"),
        ({"library_id": "a"}, "mem-port brief --library-id ID", "mem-port brief --library-id ID"),
        ({"api_key": "k", "port": "9"}, "no mem-port server", "no mem-port server"),
    ],
)
def test_a_hint_gains_the_flags_that_its_command_takes(given, text, hinted):
    with click.Context(cli) as context:
        context.params = given
        assert command_line.hint(text) == hinted
