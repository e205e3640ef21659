"""Breaks the memory driver in every small way, one at a time, and counts the breaks that the contract suite catches."""

import argparse
import ast
import asyncio
import copy
import inspect
import signal
import sys
import tempfile
import textwrap
from multiprocessing import RawValue, get_context
from pathlib import Path

from benchmarks import report
from contract_tests.engine import Engine
from contract_tests.obligations import LARGE, OBLIGATIONS, check
from memport import ports
from memport.adapters.storage import drivers, memory

# The driver, and the functions of the kit that do part of its work.
TARGETS = {
    target.__name__.rpartition(".")[2]: target for target in (memory, ports.meets, ports.rank_by_cosine, ports.upgrade)
}
# Mutants that no obligation can catch, and why.
EXPLAINED = {
    "mentions: sorted(found, key=lambda mention: (mention.record_id, mention.entity_id)) → sorted(found)": (
        "The same order, more slowly"
    ),
    "migrate: self._database.version != current → self._database.version > current": "A version never falls",
    "attempt: store and before_upgrade → before_upgrade": "A driver that passes the one passes the other",
    **dict.fromkeys(
        (
            "connect: (config.url, config.namespace, config.prefix) → (config.namespace, config.prefix)",
            "connect: (config.url, config.namespace, config.prefix) → (config.url, config.prefix)",
        ),
        "The suite is given one URL and one namespace. tests/integration/adapters/storage/test_drivers.py covers it",
    ),
}

# Only ends a mutant that hangs.
_SECONDS = 300
_SWAPS = {
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq, ast.Lt, ast.Gt],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add, ast.BitAnd],
    ast.BitOr: [ast.BitAnd, ast.BitXor],
}
_CALL_SWAPS = {"all": "any", "any": "all", "max": "min", "get": "pop"}


def _with(node, **fields):
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _without_each(node, field):
    items = getattr(node, field)
    return [_with(node, **{field: items[:place] + items[place + 1 :]}) for place in range(len(items))]


def _replacements(node):
    match node:
        case ast.Expr(ast.Constant()):
            return []
        case ast.Expr() | ast.Assign() | ast.Raise() | ast.For():
            return [ast.Pass()]
        case ast.AugAssign():
            return [ast.Pass(), *(_with(node, op=swap()) for swap in _SWAPS.get(type(node.op), ()))]
        case ast.If():
            return [_with(node, test=ast.Constant(value)) for value in (True, False)]
        case ast.IfExp():
            return [node.body, node.orelse]
        case ast.Compare(ops=[op]):
            return [_with(node, ops=[swap()]) for swap in _SWAPS[type(op)]]
        case ast.BoolOp():
            return [*node.values, *(_with(node, op=swap()) for swap in _SWAPS[type(node.op)])]
        case ast.BinOp():
            return [node.left, *(_with(node, op=swap()) for swap in _SWAPS.get(type(node.op), ()))]
        case ast.UnaryOp():
            return [node.operand]
        case ast.Constant(int(value)):
            return [ast.Constant(value + 1), ast.Constant(value - 1)]
        case ast.Subscript(slice=ast.Slice()):
            return [node.value]
        case ast.comprehension():
            return _without_each(node, "ifs")
        case ast.List(ctx=ast.Load()) | ast.Tuple(ctx=ast.Load()):
            return _without_each(node, "elts")
        case ast.Call(ast.Name("sorted")):
            return [ast.Call(ast.Name("list", ast.Load()), node.args, []), *_without_each(node, "keywords")]
        case ast.Call(ast.Name(name)) if name in _CALL_SWAPS:
            return [_with(node, func=_with(node.func, id=_CALL_SWAPS[name]))]
        case ast.Call(ast.Attribute(attr=name)) if name in _CALL_SWAPS:
            return [_with(node, func=_with(node.func, attr=_CALL_SWAPS[name]))]
        case ast.Call(ast.Attribute(attr="from_bytes"), [ast.Attribute(value=original), *_]):
            return [original]
        case ast.Call(args=[_, _, *_]):
            return _without_each(node, "args")[-1:]
    return []


def _places(node, function=None):
    """Each node inside a function: that function's name, and the list or node that holds it, with its key."""
    function = node.name if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) else function
    for field, value in ast.iter_fields(node):
        holder, keys = (value, range(len(value))) if isinstance(value, list) else (vars(node), [field])
        for key in keys if field not in ("annotation", "returns", "decorator_list") else ():
            if isinstance(holder[key], ast.AST):
                yield from [(function, holder, key)] if function else []
                yield from _places(holder[key], function)


def mutants():
    """The name of each one's target, its description, and the target's mutated source."""
    for name, target in TARGETS.items():
        tree = ast.parse(textwrap.dedent(inspect.getsource(target)))
        for function, holder, key in list(_places(tree)):
            original = holder[key]
            for replacement in _replacements(original):
                before, after = (ast.unparse(node).strip().partition("\n")[0] for node in (original, replacement))
                holder[key] = replacement
                yield name, f"{function}: {before} → {after}", ast.unparse(tree)
            holder[key] = original


def _run(name, source, order, reached):
    """In a process of its own. Exits with 0 if every obligation passes."""
    signal.alarm(_SECONDS)
    target = TARGETS[name]
    if inspect.ismodule(target):
        exec(source, vars(target))
    else:
        exec(source, scope := dict(target.__globals__))
        target.__code__ = scope[name].__code__
    with tempfile.TemporaryDirectory() as folder:
        for place, obligation in enumerate(order):
            reached.value = place
            try:
                asyncio.run(check(obligation, Engine("memory://", Path(folder))))
            except AssertionError:
                sys.exit(1)


def caught_by(name, source, order):
    """The first of these obligations that the mutant breaks, or None."""
    reached = RawValue("i")
    process = get_context("fork").Process(target=_run, args=[name, source, order, reached])
    process.start()
    process.join()
    return order[reached.value] if process.exitcode else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--skip-explained", action="store_true", help="survivors take longest, running every obligation"
    )
    skipped = EXPLAINED if parser.parse_args().skip_explained else {}
    # Once, and not in each mutant's process.
    drivers.installed()
    # The quickest first.
    order = [*sorted(OBLIGATIONS.keys() - set(LARGE), key=lambda one: ("every_read" in one, one)), *reversed(LARGE)]
    everything, alive, catchers = list(mutants()), [], set()
    for name, description, source in everything:
        if description in skipped or not (catcher := caught_by(name, source, order)):
            alive.append(description)
            continue
        catchers.add(catcher)
        # The next mutant is much like this one.
        order.sort(key=lambda one: one != catcher or one in LARGE)
    assert not caught_by("memory", inspect.getsource(memory), sorted(catchers)), "The suite fails with no mutation"
    report.row("Mutants caught", f"{len(everything) - len(alive)} of {len(everything)}")
    for description in alive:
        report.row(description, EXPLAINED.get(description, "NOT EXPLAINED"))
    sys.exit(int(set(alive) != set(EXPLAINED)))


if __name__ == "__main__":
    main()
