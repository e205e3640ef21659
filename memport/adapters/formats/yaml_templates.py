"""How a key of front matter was typed, apart from its value: its quotes, brackets, indents and comments.

A template is the key's lines with `_` for each scalar. So a value is stored once, and what is masked or edited out of
it stays nowhere else. Templates are a stored format.
"""

import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Any

import yaml

from memport.adapters.formats.front_matter import FENCES, NULLS, read_front_matter, yaml_entries
from memport.domain.model import limits

_HOLE = "_"
# Stands for the whole of a value that we read as plain text, and that must be written as it is.
_RAW_HOLE = "__"
_BLOCK = re.compile(r"([^\n]*\n)(?: *\n)*( *)")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_WHOLE_OR_BOOLEAN = re.compile(r"true|false|0|-?[1-9][0-9]{0,14}")
# Numbers to a reader of YAML 1.2, and not to PyYAML.
_NUMBER = re.compile(r"[-+]?(?:0o[0-7]+|[0-9]*\.?[0-9]+\.?(?:[eE][-+]?[0-9]+)?)")
_RESOLVER = yaml.resolver.Resolver()
_EMITTER = yaml.emitter.Emitter(io.StringIO(), allow_unicode=True)


def escaped(json_text: str) -> str:
    """JSON leaves characters as they are that YAML refuses, or takes for a line break."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json_text)


def _is_typed(text: str) -> bool:
    """Whether YAML takes it for a number, a date, a boolean or null, unless it is quoted."""
    return not _RESOLVER.resolve(yaml.ScalarNode, text, (True, False)).endswith(":str") or bool(_NUMBER.fullmatch(text))


def read_entry(text: str) -> dict[str, Any] | None:
    """What these lines say in front matter. None if they would end it."""
    lines = ["---", *text.split("\n"), "---"]
    if any(line.rstrip() in FENCES for line in lines[1:-1]):
        return None
    return read_front_matter(lines).fields


def template_of(text: str, key: str, value: Any, *, is_prose: bool = False) -> str:
    """Empty if the lines say anything other than that the key has this value."""
    if text[:1].isspace() or read_entry(text) != {key: value}:
        return ""
    if yaml_entries(text.split("\n")) is not None:
        return _spliced(text, [(token, _emptied(text, token, is_prose)) for token in _scalars(text)])
    start, found, end = text.rpartition(value)
    # One line that is no YAML gets quotes, which says the same to a lenient reader and suits a strict one.
    is_raw = found and not is_prose and ("\n" in text or _has_only_aliases_against_it(text))
    return start + _RAW_HOLE + end if is_raw else ""


def is_yaml(text: str) -> bool:
    return yaml_entries(text.split("\n")) is not None or _has_only_aliases_against_it(text)


def _has_only_aliases_against_it(text: str) -> bool:
    # Deep nesting is slow to scan.
    is_shallow = text.count("[") + text.count("{") <= limits.ATTRIBUTE_DEPTH
    with suppress(yaml.YAMLError, ValueError, OverflowError):
        return is_shallow and bool(re.search(r"\*\w", text)) and bool(list(yaml.parse(text, yaml.BaseLoader)))
    return False


def filled(template: str, key: str, value: Any, *, is_prose: bool = False) -> str:
    """The key's lines: as the template has them if the value fits it, and else in a plain style.

    Prose is never left to be taken for a number, and gets back the white space that its template has around it.
    """
    with suppress(ValueError):
        text = _filled(template, key, value, is_prose) if template else ""
        read = read_entry(text) or {}
        if read == {key: value} or (
            is_prose and {name: str(one).strip() for name, one in read.items()} == {key: value}
        ):
            return text
    if is_prose:
        return _filled(f"{key}: {_HOLE}", key, value, is_prose)
    return yaml.dump({key: value}, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**7).removesuffix("\n")


def _filled(template: str, key: str, value: Any, is_prose: bool) -> str:
    """Raises ValueError if the value has another shape."""
    shape, holes = _parsed(template)
    if shape == {key: _RAW_HOLE} and isinstance(value, str):
        start, _, end = template.rpartition(_RAW_HOLE)
        return start + value + end
    pairs = zip(holes, _leaves(shape, {key: value}), strict=True)
    is_in_flow = bool(re.search(r"[\[{]", template))
    return _spliced(template, [(hole, _scalar(template, hole, text, is_in_flow, is_prose)) for hole, text in pairs])


@lru_cache(maxsize=1_000)
def _parsed(template: str) -> tuple[dict[str, Any], list[yaml.ScalarToken]]:
    if not template[:1].strip() or (entries := yaml_entries(template.split("\n"))) is None:
        raise ValueError("no template")
    return {key: value for key, value, _ in entries}, _scalars(template)


def _scalars(text: str) -> list[yaml.ScalarToken]:
    """Those that are values, and say something."""
    tokens = list(yaml.scan(text + "\n", yaml.BaseLoader))
    return [
        token
        for before, token in pairwise(tokens)
        if isinstance(token, yaml.ScalarToken)
        and not isinstance(before, yaml.KeyToken)
        and token.value
        and not (token.plain and token.value in NULLS)
    ]


def _leaves(shape: Any, value: Any) -> Iterator[str]:
    if isinstance(shape, dict) and isinstance(value, dict) and list(shape) == list(value):
        shape, value = list(shape.values()), list(value.values())
    if isinstance(shape, list) and isinstance(value, list):
        for inner_shape, inner in zip(shape, value, strict=True):
            yield from _leaves(inner_shape, inner)
    elif shape and isinstance(shape, str) and isinstance(value, str):
        yield value
    elif shape != value:
        raise ValueError("another shape")


def _span(token: yaml.ScalarToken) -> slice:
    assert token.start_mark and token.end_mark
    return slice(token.start_mark.index, token.end_mark.index)


def _spliced(text: str, replacements: list[tuple[yaml.ScalarToken, str]]) -> str:
    pieces, position = [], 0
    for token, replacement in replacements:
        span = _span(token)
        pieces += [text[position : span.start], replacement]
        position = span.stop
    return "".join([*pieces, text[position:]])


def _in_block(text: str, token: yaml.ScalarToken, content: str) -> str:
    """The token's block scalar with other lines in it."""
    parts = _BLOCK.match(source := text[_span(token)])
    if parts is None:
        raise ValueError("no block")
    lines = (parts[2] + line if line else "" for line in content.split("\n"))
    return parts[1] + "\n".join(lines) + "\n" * source[len(source.rstrip()) :].count("\n")


def _emptied(text: str, token: yaml.ScalarToken, is_prose: bool) -> str:
    if (quote := token.style or "") in ("|", ">"):
        return _in_block(text, token, _HOLE)
    if is_prose and (words := token.value.strip()) not in ("", token.value):
        return double_quoted(token.value.replace(words, _HOLE))
    return quote + _HOLE + quote


def _scalar(template: str, hole: yaml.ScalarToken, text: str, is_in_flow: bool, is_prose: bool) -> str:
    if hole.style in ("|", ">"):
        lines = text.rstrip("\n")
        # Folding takes one line break from between two lines that are not indented.
        folded = re.sub(r"(?m)^(\S.*\n)(?=\n*\S)", r"\1\n", lines)
        return _in_block(template, hole, folded if hole.style == ">" else lines)
    is_spoiled = (is_prose and _is_typed(text)) or (is_in_flow and re.search(r"[][{},?]|^:", text))
    if hole.plain and _may_be_plain(text) and not is_spoiled:
        return text
    if hole.style == "'" and text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    return double_quoted(hole.value.replace(_HOLE, text) if is_prose and text == text.strip() else text)


def double_quoted(text: str) -> str:
    return escaped(json.dumps(text, ensure_ascii=False))


def _may_be_plain(text: str) -> bool:
    return text not in ("", *NULLS) and _EMITTER.analyze_scalar(text).allow_block_plain


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def write_double_quoted(self, text: str, split: bool = True) -> None:
        self.write_indicator(double_quoted(text), True)

    def represent_text(self, text: str) -> yaml.Node:
        """With no template, as from 1.1.0, quotes are unknown. They keep 1.10 and 02134, but would spoil `true`."""
        if _WHOLE_OR_BOOLEAN.fullmatch(text):
            return self.represent_data(json.loads(text))
        is_plain = _may_be_plain(text) and not _is_typed(text)
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if is_plain else '"')


_Dumper.add_representer(str, _Dumper.represent_text)
