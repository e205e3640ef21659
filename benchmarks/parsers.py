"""Shows that our parsers take linear time: each hostile input is read at size n and at 10n.

    python -m benchmarks.parsers [--size N] [WORD]

A ratio near 10 is linear, and one near 100 quadratic. WORD picks the inputs whose names hold it.
"""

import argparse
import gc
import json
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.report import row
from memport.adapters.copilots import jsonc, toml
from memport.adapters.importers.detection import read_path
from memport.domain.model import times
from memport.domain.model.errors import InvalidInput

NOW = times.parse("2026-01-01")
# Below this many seconds, a ratio is noise.
SHORTEST = 0.001
PIECES = [
    *"[(*#|~<-1 \t\n:\u0301",
    *("[a](", "[[a", "[a]: ", "<!--", "<del>", "**a", "a.", "a-", "adr-", "1.", "1 may ", "a\n", "- ", "> ", "a: b\n"),
    *("# a\n", "|a|b|\n|-|-|\n", "accepted, ", "supersedes 1, ", "supersedes:\n", "ADR-1 and ", "is ", "Date: x\n"),
    *("## Status\n", "- supersedes:\n", "supersedes: a | ", "---\na: b\n---\n", "{a: ", '"', "a: &a [*a]\n", "a: [\n"),
    *("`", "%% ", "\n\n    a\n\n b"),
]
# Where the repeated piece goes.
MARKDOWN = {
    "status": ("0001-a.md", "# A\n## Status\nx @x\n## Decision\nd"),
    "top of an ADR": ("0001-a.md", "@x\n## Decision\nd"),
    "title": ("0001-a.md", "# 1@x\n## Decision\nd"),
    "heading": ("0001-a.md", "# A\n## a@x\n## Decision\nd"),
    "date": ("0001-a.md", "# A\nDate: 1@x\n## Decision\nd"),
    "link": ("0001-a.md", "# A\nSupersedes: @x\n## Decision\nd"),
    "no headings": ("adr-1.md", "a\n@x"),
    "front matter": ("SKILL.md", "---\nname: @x\n---\nb"),
    "note": ("a.md", "- a %%b%%\n\n@x"),
}
BUNDLE = '{"formatVersion":1,"entities":[],"episodes":[],"edges":[],"memories":[@]}'
SERVICE = '{"export_metadata":{},"memories":[@]}'


def repeated(piece, size):
    return piece * (size // len(piece))


def numbered(frame, size, between):
    return between.join(frame.replace("@", str(number)) for number in range(size // len(frame)))


def alias_bomb(size):
    return "".join(f"k{level + 1}: &k{level + 1} [*k{level}, *k{level}]\n" for level in range(size // 24))


def chain(size):
    text = "# A\n## Status\nSupersedes ADR-{}\n## Decision\nd"
    return {f"{number:04}-a.md": text.format(number - 1) for number in range(1, size // 50)}


def files():
    """Each input's name, and a function from a size to its files."""
    for place, (name, frame) in MARKDOWN.items():
        for piece in PIECES:
            yield f"{place}: {piece!r}", lambda n, a=name, f=frame, p=piece: {a: f.replace("@", repeated(p, n))}
    yield "front matter: alias bomb", lambda n: {"SKILL.md": f"---\nk0: &k0 a\n{alias_bomb(n)}---\nb"}
    yield "front matter: many keys", lambda n: {"SKILL.md": "---\n" + numbered("k@: a: b", n, "\n") + "\n---\nb"}
    yield "folder: a chain of ADRs", chain
    yield "folder: one number", lambda n: {f"0001-{name}": text for name, text in chain(n).items()}
    entity = '{"type":"entity","name":"a","observations":["@"]}'
    yield "JSONL: one entity repeated", lambda n: {"a.jsonl": numbered(entity, 10 * n, "\n")}
    yield "JSONL: nesting", lambda n: {"a.jsonl": '{"type":"entity","name":"a","x":' + "[" * n + "]" * n + "}"}
    yield "JSONL: blanks", lambda n: {"a.jsonl": "{" + repeated('"type" ', n) + " " * n}
    for name, frame in (("bundle", BUNDLE), ("memory service", SERVICE)):
        rows = {
            "many rows": lambda n: numbered('{"ref":"@","content":"a"}', 10 * n, ","),
            "nesting": lambda n: "[" * n + "]" * n,
            "a long date": lambda n: json.dumps({"ref": "a", "content": "a", "created_at": f"2020-1-1{' ' * n}x"}),
            "a long number": lambda n: '{"ref":"a","content":"a","created_at":' + "1" * n + "}",
        }
        for shape, make in rows.items():
            yield f"{name}: {shape}", lambda n, f=frame, make=make: {"a.json": f.replace("@", make(n))}


def settings():
    """Each input's name, how it is edited, and a function from a size to its text."""

    def edit_json(text):
        jsonc.loads(text)
        jsonc.put(text, "servers", "memport", {})

    def edit_toml(text):
        next(toml.edits(text, "servers", "memport", {"url": "a"}), None)

    for piece in ("/* ", '\\"', '"', ", ", " ", "\n", "//\n", "[", '"a":1,'):
        yield f"JSONC: {piece!r}", edit_json, lambda n, p=piece: "{" + repeated(p, n) + "}"
    yield "JSONC: an open string", edit_json, lambda n: '{"' + repeated('\\"', n)
    for frame in ("k@ = 1", "[t@]", "[servers.t@]", "[[a]]\nk=@", "# @", "a.k@ = 1", "[a.t@]\n[b.t@]"):
        yield f"TOML: {frame!r}", edit_toml, lambda n, f=frame: numbered(f, n, "\n")
    yield "TOML: nesting", edit_toml, lambda n: "a = " + "[" * n + "]" * n


def seconds(run, *arguments):
    """The least processor time of a few runs. A refusal counts as an answer."""
    taken = []
    while len(taken) < 3 and sum(taken) < 0.2:
        start = time.process_time()
        with suppress(InvalidInput, ValueError, RecursionError):
            run(*arguments)
        taken.append(time.process_time() - start)
    return min(taken)


def seconds_to_read(texts):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, name).write_text(text, "utf-8")
        return seconds(read_path, Path(folder, name) if "json" in name else Path(folder), NOW)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--size", type=int, default=4_000, help="n, in characters")
    parser.add_argument("word", nargs="?", default="")
    options = parser.parse_args()
    measures = {name: lambda n, make=make: seconds_to_read(make(n)) for name, make in files()}
    measures |= {name: lambda n, edit=edit, make=make: seconds(edit, make(n)) for name, edit, make in settings()}
    # Otherwise a collection's pass over the imported modules lands on some runs.
    gc.freeze()
    ratios = {}
    row("Input", "n, ms", "10n, ms", "Ratio")
    row(*["---"] * 4)
    for name in (name for name in measures if options.word in name):
        small, large = measures[name](options.size), measures[name](10 * options.size)
        ratios[name] = large / max(small, SHORTEST)
        row(name.replace("|", "\\|"), f"{small * 1000:.1f}", f"{large * 1000:.1f}", f"{ratios[name]:.1f}")
    worst = max(ratios, key=ratios.get)
    print(f"\nThe worst of {len(ratios)} ratios is {ratios[worst]:.1f}, for {worst}")


if __name__ == "__main__":
    main()
