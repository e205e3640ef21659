"""A Markdown file's front matter and headings."""

import re
from functools import cached_property
from typing import Any

import yaml
from attrs import frozen
from markdown_it import MarkdownIt
from markdown_it.token import Token

from memport.adapters.formats.front_matter import FrontMatter, read_front_matter

# Only the outline is needed. The rule for link definitions takes quadratic time over an unclosed one.
_parser = MarkdownIt().disable(["inline", "reference"])
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


@frozen
class Heading:
    level: int
    text: str
    # Indexes into the document's lines: its own first, and the one after its last.
    start: int
    end: int


@frozen
class Document:
    front_matter: FrontMatter
    # The front matter's lines are blank here, so that line numbers stay the file's own.
    lines: list[str]

    @cached_property
    def body(self) -> str:
        return trimmed(self.lines)

    @cached_property
    def tokens(self) -> list[Token]:
        return _parser.parse("\n".join(self.lines))

    def headings(self) -> list[Heading]:
        """The document's own headings. Those inside code blocks, quotes and lists do not count."""
        return [
            Heading(int(token.tag[1]), self.tokens[position + 1].content, *token.map)
            for position, token in enumerate(self.tokens)
            if token.type == "heading_open" and token.level == 0 and token.map
        ]

    def examples(self) -> set[int]:
        """The indexes of the lines in fenced code and in comments, which say nothing about the document itself."""
        return {
            index
            for token in self.tokens
            if token.map and (token.type == "fence" or (token.type == "html_block" and token.content[:4] == "<!--"))
            for index in range(*token.map)
        }


def without_comments(text: str) -> str:
    return _COMMENT.sub("", text)


def trimmed(lines: list[str]) -> str:
    """The text less blank lines before it and white space after. An indent stays: it can mean a code block."""
    return re.sub(r"\A\s*\n", "", "\n".join(lines)).rstrip()


def parse(text: str) -> Document:
    lines = text.split("\n")
    front_matter = read_front_matter(lines)
    return Document(front_matter, [""] * front_matter.length + lines[front_matter.length :])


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
