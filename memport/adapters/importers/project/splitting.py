"""Cuts an instruction file into statements that each make sense alone."""

import re
import textwrap

from attrs import define
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from memport.adapters.formats.comments import without_comments
from memport.adapters.importers.project import phrasing

_parser = MarkdownIt().enable("table").disable(["inline", "reference"])
# People wrap their Markdown in tags such as <rules>, which would make it all one block of HTML.
_TAG_ALONE = re.compile(r"\s*</?[A-Za-z][^<>]*>\s*")
_MARKER = re.compile(r"\s*(?:[-*+•]|\d{1,9}[.)])(?:[ \t]+|$)(?:\[[ xX]\] )?")
_TYPED_BULLET = re.compile(r"^(\s*)[•◦▪●‣·\uf0b7]\s")
_BOLD_LINE = re.compile(r"(\*\*|__)([^*_\n]{1,80})\1:?")
_LISTS = ("bullet_list", "ordered_list")
_LONGEST_CONTEXT = 300
_FEW_WORDS = 3
# A line in bold ranks below every real heading.
_LABEL_LEVEL = 7


@define
class Statement:
    headings: tuple[str, ...]
    # The sentence that introduces the list that it is an item of.
    lead_in: str
    text: str


def split(lines: list[str]) -> list[Statement]:
    text = without_comments(textwrap.dedent("\n".join(lines).replace("\xa0", " ")))
    return _Splitter(_without_markup(text.split("\n"))).run()


def _without_markup(lines: list[str]) -> list[str]:
    """Blanks lone tags and references, except in code, and turns typed bullets into Markdown's."""
    tokens = _parser.parse("\n".join(lines))
    code = {index for token in tokens if token.type == "fence" and token.map for index in range(*token.map)}
    lines = [line if index in code else _TYPED_BULLET.sub(r"\1- ", line) for index, line in enumerate(lines)]
    for token in tokens:
        if token.type == "html_block" and token.map and token.level == 0:
            start, end = token.map
            lines[start:end] = ["" if _TAG_ALONE.fullmatch(line) else line for line in lines[start:end]]
    return [
        "" if index not in code and (re.fullmatch(r"</[\w-]+>\s*", line) or _only_refers(lines, index)) else line
        for index, line in enumerate(lines)
    ]


def _only_refers(lines: list[str], index: int) -> bool:
    """For a sentence on a line of its own, which would else join a rule or lead into a list."""
    line = lines[index]
    if "@" not in line or line[0].isspace() or _MARKER.match(line) or line.rstrip().endswith(":"):
        return False
    above, below = lines[index - 1].rstrip("*_ ") if index else "", "".join(lines[index + 1 : index + 2])
    is_apart = not above or above.endswith((".", "!", "。")) or above.startswith(("#", "@"))
    is_bare = line.startswith("@") and _MARKER.match(above)
    return bool(is_apart or is_bare) and not below[:1].islower() and line[0] not in "#|" and phrasing.only_refers(line)


class _Splitter:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._headings: list[tuple[int, str]] = []
        self._statements: list[Statement] = []
        # The last statement under the current heading, which an example or a reason may follow.
        self._last: Statement | None = None

    def run(self) -> list[Statement]:
        blocks = SyntaxTreeNode(_parser.parse("\n".join(self._lines))).children
        lead_in = ""
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            text = self._text(block)
            if block.type == "paragraph" and _is_label(text.partition("\n")[0]):
                self._leave_label()
            if block.type == "heading":
                self._enter(int(block.tag[1]), block.children[0].content, following)
            elif block.type in _LISTS:
                self._add_list(block, lead_in)
            elif block.type == "paragraph" and following and _introduces(text, following):
                lead_in = text
                continue
            elif block.type == "paragraph" and following and _is_label(text):
                self._enter_label(text.strip("*_:"), text)
            elif block.type == "paragraph":
                for part in _sentences_by_line(text):
                    self._add(part, joins=phrasing.continues(part))
            elif block.type != "hr":
                self._add(text, joins=block.type != "blockquote" or bool(self._last and self._last.text.endswith(":")))
            lead_in = ""
        return self._statements

    def _text(self, node: SyntaxTreeNode) -> str:
        start, end = node.map or (0, 0)
        return textwrap.dedent("\n".join(line.rstrip() for line in self._lines[start:end])).strip("\n")

    def _enter(self, level: int, heading: str, following: SyntaxTreeNode | None) -> None:
        self._headings, self._last = [one for one in self._headings if one[0] < level], None
        is_empty = following is None or (following.type == "heading" and int(following.tag[1]) <= level)
        if is_empty and phrasing.is_order(heading):
            self._add(heading)
        elif not (level == 1 and phrasing.is_file_title(heading)):
            self._headings.append((level, phrasing.plain(heading)[:_LONGEST_CONTEXT]))

    def _enter_label(self, label: str, text: str) -> None:
        """A line in bold is a heading, unless it is a rule."""
        if phrasing.is_order(label):
            self._add(text)
        else:
            self._headings.append((_LABEL_LEVEL, phrasing.plain(label)))
            self._last = None

    def _leave_label(self) -> None:
        self._headings = [one for one in self._headings if one[0] < _LABEL_LEVEL]

    def _add(self, text: str, lead_in: str = "", *, joins: bool = False) -> None:
        if self._last and joins:
            self._last.text += f"\n{text}"
        elif re.search(r"\w", text):
            self._last = Statement(tuple(heading for _, heading in self._headings if heading), lead_in, text)
            self._statements.append(self._last)

    def _add_list(self, block: SyntaxTreeNode, lead_in: str) -> None:
        items = [_without_marker(self._text(item)) for item in block.children]
        topic = lead_in or (self._headings[-1][1] if self._headings else "")
        are_steps = block.type == "ordered_list" and phrasing.are_steps(topic, items)
        are_names = all(len(item.split()) <= _FEW_WORDS and not phrasing.is_order(item) for item in items)
        is_reason = bool(lead_in) and phrasing.is_aside(lead_in)
        if len(items) > 1 and (
            are_steps or (are_names and topic) or is_reason or phrasing.announces_one_whole(lead_in)
        ):
            self._add(f"{lead_in}\n{self._text(block)}".strip("\n"), joins=is_reason)
            return
        # Only its last sentence introduces the list. The rest is said once.
        *before, lead_in = re.split(r"(?<=[\w`)]{3}[.!?]|..`\.)\s+(?=[A-Z*])", lead_in)
        if len(lead_in) > _LONGEST_CONTEXT:
            before, lead_in = [*before, lead_in], "…" + lead_in[-_LONGEST_CONTEXT:]
        self._add(" ".join(before))
        for item in items:
            self._add(item, " ".join(lead_in.split()))


def _is_label(line: str) -> bool:
    return bool(_BOLD_LINE.fullmatch(line)) and not phrasing.continues(line)


def _introduces(text: str, following: SyntaxTreeNode) -> bool:
    """Whether the paragraph leads into a list: it ends with a colon, or is a title on a line of its own."""
    is_title = "\n" not in text and len(text.split()) <= 6 and not text.rstrip("*_").endswith((".", "!", "。"))
    return following.type in _LISTS and (text.rstrip("*_").endswith((":", "：")) or is_title)


def _without_marker(item: str) -> str:
    first, _, rest = item.partition("\n")
    marker = _MARKER.match(first)
    return f"{first[marker.end() if marker else 0 :]}\n{textwrap.dedent(rest)}".strip()


def _sentences_by_line(paragraph: str) -> list[str]:
    """A paragraph, or its lines if each is a sentence: plain rule files have no blank line between rules."""
    lines = [line.strip() for line in paragraph.split("\n")]
    are_whole = all(line.endswith((".", "!", "。")) or phrasing.starts_as_order(line) for line in lines)
    return lines if are_whole and not any(line[:1].islower() for line in lines) else [paragraph]
