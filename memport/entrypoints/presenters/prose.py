"""Reads a record's Markdown into a tree that is safe to show: HTML stays text, and nothing is fetched."""

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token

# A text, or an element: its `tag`, its `children`, and perhaps a `class`, an `href` or a list's `start`.
Node = str | dict[str, Any]
# The address of the ADR with that number, given the rest of its file's name if there is one. None if there is no such.
AdrAddress = Callable[[int, str], str | None]

FIELDS = ("description", "summary", "content", "context", "decision", "consequences", "alternatives")
# A record with more text is shown as it is, since parsing would hold up other calls.
_MOST_CHARS = 100_000
# Emphasis can nest without end, and the tree must survive JSON.
_MOST_DEPTH = 40
_EXCERPT_CHARS = 1_000
# These kinds are documents, whose lines are often wrapped by hand. In the others a line break is meant.
_WRAPPED_KINDS = ("adr", "skill")
_ADR_LABEL = re.compile(r"\b(ADR[- ]?#?\d{1,9})\b", re.ASCII)
_ADR_FILE = re.compile(r"(?:^|/)(?:adr[-_]?)?(\d{1,9})(?:[-_]([^/]*))?\.(?:md|markdown)$", re.IGNORECASE | re.ASCII)
_OUTSIDE = re.compile(r"https?://|mailto:", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.IGNORECASE)

# What follows each element in an excerpt, where that is not a space.
_ENDINGS = dict.fromkeys(("a", "code", "em", "s", "span", "strong"), "") | dict.fromkeys(
    ("li", "tr", "h3", "h4", "h5", "h6"), " · "
)

_parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def of_fields(row: Mapping[str, Any], kind: str, adr_address: AdrAddress) -> dict[str, list[Node]]:
    """The tree of each of a record's fields that holds prose."""
    texts = {name: row[name] for name in FIELDS if row.get(name) and isinstance(row[name], str)}
    if sum(map(len, texts.values())) > _MOST_CHARS:
        return {name: [_element("p", text) | {"class": "text"}] for name, text in texts.items()}
    # An ADR was one file, so a link in one section may be defined in another.
    definitions: dict[str, Any] = {}
    for text in texts.values():
        if "]:" in text:
            _parser.parse(text, definitions)
    return {
        name: _tree(_parser.parse(text, definitions), adr_address, kind not in _WRAPPED_KINDS)
        or [_element("p", text) | {"class": "text"}]
        for name, text in texts.items()
    }


def excerpt(text: str) -> str:
    """The start of the text on one line, without its Markdown."""

    def words(nodes: Sequence[Node]) -> str:
        return "".join(
            node if isinstance(node, str) else words(node["children"]) + _ENDINGS.get(node["tag"], " ")
            for node in nodes
        )

    plain = " ".join(words(_tree(_parser.parse(text[:_EXCERPT_CHARS]), lambda *_: None, False)).split())
    return plain.removesuffix(" ·") + "…" * (len(text) > _EXCERPT_CHARS)


def html(nodes: Sequence[Node]) -> str:
    return "".join(escape(node) if isinstance(node, str) else _element_html(node) for node in nodes)


def _element_html(node: dict[str, Any]) -> str:
    tag = node["tag"]
    shown: dict[str, object] = {name: node[name] for name in ("class", "href", "start") if name in node}
    if _OUTSIDE.match(node.get("href", "")):
        shown |= {"rel": "noopener noreferrer nofollow", "title": node["href"]}
    opening = "".join([tag, *(f' {name}="{escape(str(value))}"' for name, value in shown.items())])
    return f"<{opening}>" if tag in ("br", "hr") else f"<{opening}>{html(node['children'])}</{tag}>"


def _element(tag: str, *children: Node) -> dict[str, Any]:
    return {"tag": tag, "children": list(children)}


def _tree(blocks: Sequence[Token], adr_address: AdrAddress, keeps_breaks: bool) -> list[Node]:
    tokens = [one for block in blocks for one in (block.children or [] if block.type == "inline" else [block])]
    path, links = [_element("")], 0
    for place, token in enumerate(tokens):
        links += token.nesting * (token.tag == "a")
        if token.hidden:
            continue
        if token.nesting < 0:
            closed = path.pop()
            if token.markup == "__" and tokens[place - 1].content.isidentifier() and len(closed["children"]) == 1:
                # A name such as __init__ is far commoner here than this spelling of bold.
                closed |= _element("span", "__", *closed["children"], "__")
        elif token.nesting > 0 and len(path) > _MOST_DEPTH:
            path.append(_element("span") | {"children": path[-1]["children"]})
        elif token.nesting > 0:
            path[-1]["children"].append(opened := _opened(token, adr_address))
            path.append(opened)
        elif token.type == "text" and not links:
            path[-1]["children"] += _with_adr_links(token.content, adr_address)
        else:
            path[-1]["children"].append(_leaf(token, keeps_breaks))
    nodes: list[Node] = path[0]["children"]
    return nodes


def _opened(token: Token, adr_address: AdrAddress) -> dict[str, Any]:
    if token.type == "link_open":
        href = _target(str(token.attrs["href"]), adr_address)
        return _element("a") | {"href": href} if href else _element("span")
    if token.type == "heading_open":
        # The page's own headings come first.
        return _element(f"h{min(int(token.tag[1]) + 2, 6)}")
    element = _element(token.tag)
    if alignment := str(token.attrs.get("style", "")).partition(":")[2]:
        element["class"] = alignment
    return element | {"start": token.attrs["start"]} if "start" in token.attrs else element


def _target(href: str, adr_address: AdrAddress) -> str | None:
    """Any other relative link named a file beside the original, which is not here."""
    if _OUTSIDE.match(href):
        return href
    file = None if _SCHEME.match(href) else _ADR_FILE.search(unquote(re.split("[?#]", href)[0]))
    return adr_address(int(file[1]), file[2] or "") if file else None


def _with_adr_links(text: str, adr_address: AdrAddress) -> list[Node]:
    nodes: list[Node] = []
    for place, part in enumerate(_ADR_LABEL.split(text)):
        if href := adr_address(int(part[3:].lstrip("- #")), "") if place % 2 else None:
            nodes.append(_element("a", part) | {"href": href})
        elif part:
            nodes.append(part)
    return nodes


def _leaf(token: Token, keeps_breaks: bool) -> Node:
    match token.type:
        case "fence" | "code_block":
            return _element("pre", _element("code", token.content))
        case "code_inline":
            return _element("code", token.content)
        case "softbreak" if not keeps_breaks:
            return "\n"
        case "softbreak" | "hardbreak" | "hr":
            return _element(token.tag)
        case "image":
            return _element("span", f"[image: {token.content or unquote(str(token.attrs['src']))[:200]}]") | {
                "class": "image"
            }
    return token.content
