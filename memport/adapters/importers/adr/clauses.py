"""Splits the text of a status into clauses of words, dates and references to other ADRs."""

import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote

from attrs import Factory, define, frozen

from memport.adapters.formats.dates import WrittenDate, written_date
from memport.adapters.formats.folding import fold, words_of
from memport.adapters.formats.markdown import without_comments
from memport.adapters.importers.adr import words
from memport.adapters.importers.adr.names import LABEL, Label, label_of_file, read_label, split_title

_STRUCK_OUT = re.compile(
    r"~~[^~]*~~|~[^\W\d]++~|<(del|s|strike)>.*?(?:</\1>|\Z)|^[-*+ \t]*\[ \][^\n]*", re.DOTALL | re.MULTILINE
)
# Other spellings of a reference, a list and a range, each with the plain one.
_RESPELLED = {
    re.compile(rf"(?<!\[)\[({LABEL}|\d{{1,6}}\b)[^\[\]\n]*+\](?![(\]])(?:\[[^\[\]\n]*+\])?"): r" \1 ",
    re.compile(r"\bas well as\b"): "and",
    re.compile(r"(?<=\d)(?:–|\.\.)(?=adr|0\d\d)"): " to ",
}
LINE, ARROW, AND = "\n", "→", "&"


@frozen
class Reference:
    text: str
    label: Label | None = None
    # A path or a URL.
    file: str | None = None
    # Only a number, which could as well count something.
    is_bare: bool = False


Token = str | WrittenDate | Reference


@define
class Clause:
    # The mark that starts it.
    opener: str
    line: int
    tokens: list[Token] = Factory(list)
    in_brackets: bool = False

    @property
    def words(self) -> list[str]:
        return [token for token in self.tokens if isinstance(token, str) and token != ":"]


@cache
def _token() -> re.Pattern[str]:
    return re.compile(
        r"\[(?P<text>[^\[\]\n]*)\]\((?P<target>[^()\n]*+(?:\([^()\n]*+\)[^()\n]*+)?)\)"
        r"|\[\[(?P<page>[^\[\]\n]+)\]\]"
        r"|(?P<file>https?://[^\s<>()|]+|(?<![\w./%-])[\w./%-]+\.(?:md|markdown)\b)"
        r"|(?P<line><br ?/?>|\n)|</?[a-z]{1,10}(?: [^<>\n]*+)?>|:[a-z_]{1,30}:|\[x\]|^ *+\d\d?[.)] (?=[*_]*+[^\W\d])"
        rf"|(?P<slug>(?<![\w-])(?:0\d{{2,5}}|\d{{8}}|\d{{4}}-\d\d-\d\d)-[^\W\d][\w-]*)"
        rf"|(?P<date>{written_date().pattern})"
        rf"|(?P<label>(?:{LABEL}|[a-z]{{2,8}}-0\d{{2,5}})(?:-[^\W\d][\w-]*)?)(?P<owner>['’]s\b)?"
        r"|(?P<number>[1-9]\d?(?:,\d{3})+|\d/\d\b|\d+(?:[.:][\dx]+)*%?)|(?P<word>[^\W\d_]+|:)"
        r"|(?P<arrow>[-=]>|[→⇒➡➔⟶])|(?P<mark>[.!?;,()\[\]|&/+]|(?<=\s)[-–—](?=\s)|[–—])",
        re.MULTILINE,
    )


def visible(text: str) -> str:
    """The text folded, less comments, what is struck out, and items whose box is not ticked."""
    return _STRUCK_OUT.sub("", fold(without_comments(text)))


def split_clauses(text: str) -> list[Clause]:
    """Takes a text that is `visible`. No clause is empty."""
    clauses, line, depth = [Clause(LINE, 0)], 0, 0
    for spelling, plain in _RESPELLED.items():
        text = spelling.sub(plain, text)
    for found in _token().finditer(text):
        if opener := _opener(found):
            line += opener == LINE
            depth = 0 if opener == LINE else max(0, depth + (opener in "([") - (opener in ")]"))
            # Of several marks in a row, the one that parts most counts.
            if not clauses[-1].tokens:
                opener = min(clauses.pop().opener, opener, key=lambda mark: f"{ARROW}{LINE}.;|,{AND}{mark}".index(mark))
            clauses.append(Clause(opener, line, in_brackets=depth > 0))
        else:
            clauses[-1].tokens += _tokens(found)
    return [clause for clause in clauses if clause.tokens]


def _opener(found: re.Match[str]) -> str | None:
    if found["mark"] in ("&", "/", "+") or (found["word"] in words.AND and found["word"] not in words.CIRCUMSTANCES):
        return AND
    return LINE if found["line"] else ARROW if found["arrow"] else found["mark"]


def _tokens(found: re.Match[str]) -> Iterator[Token]:
    if found["target"] is not None:
        # A link's title can hold any word, so only "[Superseded by 7](…)" is read.
        lead = words_of(found["text"])[:2]
        if len(lead) == 2 and lead[0] in words.SUPERSEDED and lead[1] in words.BY:
            yield from lead
        target = unquote(found["target"].strip("<> ").partition(' "')[0])
        yield Reference(found[0], split_title(f"{found['text'].strip('*_` ')} .")[0], fold(target))
    elif name := found["page"] or found["file"] or found["slug"]:
        yield Reference(name, None, fold(unquote(name.partition("|")[0].rstrip(".,"))))
    elif found["date"]:
        yield WrittenDate(found["date"])
    elif found["label"]:
        yield "part" if found["owner"] else Reference(found["label"], label_of_file(found["label"]))
    elif (number := found["number"]) and number.isdigit() and len(number) <= 6:
        label = read_label(number)
        yield Reference(number, label, is_bare=not label.has_leading_zeros)
    elif found["word"]:
        yield found["word"]
