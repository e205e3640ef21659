"""Reads the YAML at the top of a Markdown file, and as much as it can of what is not quite YAML."""

import re
from typing import Any

import yaml
from attrs import Factory, define

from memport.domain.model import limits
from memport.domain.model.errors import quoted

_KEY = re.compile(r"([^\W\d][\w.-]{0,60}(?: [\w-]{1,30})?)[ \t]?:(?!//)")
FENCES = ("---", "...")
NULLS = ("~", "null", "Null", "NULL")
# What people write in a field that they have no value for.
NO_VALUES = ("", "none", "n/a", "null", "~", "-")
# The key under which lines that belong to no field are kept.
UNREAD = "unread"
# Ends the name under which a key is kept that is given again.
REPEATED = re.compile(r" \(line \d+\)$")
# Starts a comment in which a SKILL.md of ours says what no key of a skill does.
NOTE = "# memport."


@define
class FrontMatter:
    fields: dict[str, Any] = Factory(dict)
    # The line of each field, counted from 1.
    lines: dict[str, int] = Factory(dict)
    notes: list[tuple[int, str]] = Factory(list)
    # How many of the file's lines it takes.
    length: int = 0
    # Those lines.
    source: list[str] = Factory(list)
    # The keys that it gives twice, and the entries that have none.
    repeated: list[str] = Factory(list)
    unread: list[str] = Factory(list)

    @property
    def is_our_export(self) -> bool:
        return {"source", "created"} <= self.fields.keys() or any(line.startswith(NOTE) for line in self.source)

    def add(self, key: str, value: Any, line: int) -> None:
        if self.fields.get(key) in (None, ""):
            self.fields[key], self.lines[key] = value, line
        elif value and value != self.fields[key]:
            self.notes.append((line, f"{quoted(key)} is given again, so this one is only kept as an attribute"))
            self.fields[f"{key} (line {line})"] = value
            self.repeated.append(key)


def read_front_matter(lines: list[str]) -> FrontMatter:
    """Some tools put a block of their own before the author's, so blocks that follow each other are read as one."""
    found = FrontMatter()
    # The body of our own export may start with anything.
    while not found.is_our_export and _read_block(found, lines):
        pass
    return found


def _read_block(found: FrontMatter, lines: list[str]) -> bool:
    start = next((index for index in range(found.length, len(lines)) if lines[index].strip()), None)
    if start is None or lines[start].strip() != "---":
        return False
    following = range(start + 1, len(lines))
    end = next((index for index in following if lines[index].rstrip() in FENCES), None)
    starts_with_key = bool(following and _KEY.match(lines[start + 1]))
    if (found.length or end is None) and not starts_with_key:
        return False
    if end is None:
        end = next((index for index in following if not lines[index].strip()), len(lines))
        found.notes.append((start + 1, "its front matter has no closing ---, so it ends at the first blank line"))
    block = lines[start + 1 : end]
    entries = yaml_entries(block)
    if entries is None and not _is_mostly_fields(block):
        return False
    if found.length:
        found.notes.append((start + 1, "read another block of front matter along with the first"))
    if entries is None:
        _read_each_field(found, block, start + 2)
    for key, value, offset in entries or ():
        found.add(key, value, start + 2 + offset)
    found.length = min(end + 1, len(lines))
    found.source = lines[: found.length]
    return True


def starts_an_entry(line: str) -> bool:
    return bool(line) and line[0] not in " \t#-]}"


def _is_mostly_fields(block: list[str]) -> bool:
    are_keys = [bool(_KEY.match(line)) for line in block if starts_an_entry(line)]
    return bool(are_keys) and (are_keys[0] or 2 * sum(are_keys) >= len(are_keys))


def _read_each_field(found: FrontMatter, block: list[str], first_line: int) -> None:
    """People write `description: Use when: ...`, which YAML refuses. That must not spoil the other fields."""
    starts = [index for index, line in enumerate(block) if index == 0 or starts_an_entry(line)]
    unread = []
    for start, end in zip(starts, [*starts[1:], len(block)], strict=True):
        text, line = "\n".join(block[start:end]).strip(), first_line + start
        if (entries := yaml_entries(block[start:end])) is not None:
            for key, value, offset in entries:
                found.add(key, value, line + offset)
        elif named := _KEY.match(text):
            found.notes.append((line, f"{quoted(named[1])} is not YAML, so it was read as plain text"))
            value = text[named.end() :].split("\n")
            while len(value) > 1 and value[-1][:1] in ("", "#"):
                value.pop()
            found.add(named[1], _unquoted("\n".join(value).strip()), line)
        else:
            found.notes.append((line, f"{quoted(text)} is not a field, so it is kept in the attribute {UNREAD}"))
            unread.append(text)
    if unread:
        found.unread += unread
        found.add(UNREAD, "\n".join(unread), first_line)


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text


class _Loader(yaml.BaseLoader):
    """Refuses aliases, because a few can expand without bound, and deep nesting, which is slow to scan."""

    _depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise ValueError("an alias")
        self._depth += 1
        if self._depth > limits.ATTRIBUTE_DEPTH:
            raise ValueError("too deep")
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node

    def fetch_flow_collection_start(self, TokenClass: Any) -> None:
        # The scanner runs far ahead of the composer.
        if self.flow_level > limits.ATTRIBUTE_DEPTH:
            raise ValueError("too deep")
        super().fetch_flow_collection_start(TokenClass)


def yaml_entries(block: list[str]) -> list[tuple[str, Any, int]] | None:
    """Each key with its value and its line's index, or None if the block is not a YAML mapping."""
    try:
        root = yaml.compose("\n".join([*block, ""]), _Loader)
        if not isinstance(root, yaml.MappingNode):
            return [] if root is None else None
        return [(_key(key), _value(value), key.start_mark.line) for key, value in root.value]
    except (yaml.YAMLError, ValueError, OverflowError):
        return None


def _key(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise ValueError("a key that is not text")
    return str(node.value)


def _value(node: yaml.Node) -> Any:
    """Every scalar but null stays text, so that `1.10` and `no` are kept as written."""
    if isinstance(node, yaml.ScalarNode):
        return None if node.style is None and node.value in NULLS else node.value
    if isinstance(node, yaml.MappingNode):
        return {_key(key): _value(value) for key, value in node.value}
    return [value for value in map(_value, node.value) if value is not None]
