"""A Markdown file's front matter and headings."""

import re
from typing import Any

import yaml
from attrs import frozen
from markdown_it import MarkdownIt

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_PLAIN_ENTRY = re.compile(r"([\w-]+):[ \t]*(.*(?:\n(?![\w-]+:).*)*)")
_parser = MarkdownIt().disable("inline")


@frozen
class Heading:
    level: int
    text: str
    # Indexes into the document's lines: its own first, and the one after its last.
    start: int
    end: int


@frozen
class Document:
    front_matter: dict[str, Any]
    # The front matter's lines are blank here, so that line numbers stay the file's own.
    lines: list[str]
    front_matter_guessed: bool = False

    @property
    def body(self) -> str:
        return trimmed(self.lines)

    def headings(self) -> list[Heading]:
        """The document's own headings. Those inside code blocks, quotes and lists do not count."""
        tokens = _parser.parse("\n".join(self.lines))
        return [
            Heading(int(token.tag[1]), tokens[position + 1].content, *token.map)
            for position, token in enumerate(tokens)
            if token.type == "heading_open" and token.level == 0 and token.map
        ]


def trimmed(lines: list[str]) -> str:
    """The text less blank lines before it and white space after. An indent stays: it can mean a code block."""
    return re.sub(r"\A\s*\n", "", "\n".join(lines)).rstrip()


def parse(text: str) -> Document:
    found = _FRONT_MATTER.match(text)
    if found is None:
        return Document({}, text.split("\n"))
    source = found[1] or ""
    lines = [""] * found[0].count("\n") + text[found.end() :].split("\n")
    if (front_matter := _yaml(source)) is not None:
        return Document(front_matter, lines)
    # People write `description: Use when: ...`, which YAML refuses.
    if _PLAIN_ENTRY.match(source.lstrip()):
        return Document({key: value.strip() for key, value in _PLAIN_ENTRY.findall(source)}, lines, True)
    return Document({}, text.split("\n"))


def _yaml(source: str) -> dict[str, Any] | None:
    """Parses front matter. Every scalar stays text. Aliases are refused, because a few can expand without bound."""
    try:
        if any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(source, yaml.BaseLoader)):
            return None
        loaded = yaml.load(source, yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError, ValueError):
        return None
    return loaded if isinstance(loaded, dict) else None


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


# Only double quotes keep every kind of line break and control character as it is.
_Dumper.add_representer(
    str,
    lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, None if text.isprintable() else '"'),
)


def render(front_matter: dict[str, Any], body: str) -> str:
    given = {key: value for key, value in front_matter.items() if value not in (None, [], {})}
    return f"---\n{yaml.dump(given, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**6)}---\n\n{body}\n"
