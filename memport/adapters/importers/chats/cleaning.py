"""Takes out of a conversation what a program put in it, what is marked private, and secrets."""

import re

from attrs import Factory, define

from memport.adapters.secrets import find_all
from memport.adapters.secrets.values import is_common
from memport.domain.model.secrets import MARKER, distinctive, masked, private_parts, without_private

# A figure with its separators, a character of a script that has no spaces, or a word.
_TOKEN = re.compile(r"\d+(?:[.,'’\u00a0\u202f]\d+| \d{3}\b)*(?!\w*[A-Za-z]\w*\d)|[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")
_NOT_DIGITS = re.compile(r"[.,]00?$|\D")
# So many words in a row are a quotation, however usual each is.
_QUOTED_WORDS = 4
_INJECTED = (
    "stored-memory",
    # Claude Code
    "system-reminder|local-command-(?:caveat|stdout|stderr)|command-(?:name|message|args|contents)",
    "bash-(?:input|stdout|stderr)|task-notification|user-prompt-submit-hook|ide_(?:opened_file|selection|diagnostics)",
    "teammate-message|cross-session-message|agent-message",
    # Codex
    "environment_context|user_instructions|turn_aborted|user_shell_command|subagent_notification|hook_prompt",
    "oai-mem-citation|recommended_plugins|goal_context|codex_internal_context|in-app-browser-context",
    # Gemini CLI
    "hook_context|session_context|state_snapshot",
    # Cursor and VS Code
    "system_reminder|system_notification|attached_files|additional_data|user_info|reminderInstructions",
)
_OPEN, _CLOSE = "(?:<|&lt;)", "(?:>|&gt;)"
_INJECTED_TAG = re.compile(rf"{_OPEN}(?P<end>/?)(?P<name>{'|'.join(_INJECTED)})(?:\s[^<>]{{0,500}}?)?{_CLOSE}")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def _key(token: str) -> str:
    """1,900 is 1900."""
    return _NOT_DIGITS.sub("", token) if token[0].isdigit() and token[-1].isdigit() else token.casefold()


def _is_rare(token: str) -> bool:
    return len(token) >= (3 if not token.islower() else 4) and not is_common(token)


@define
class Hidden:
    """What a conversation has hidden somewhere, and so hides everywhere."""

    _secrets: dict[str, None] = Factory(dict)
    # The figures and rare words of private parts, and their runs of words.
    _tokens: set[str] = Factory(set)
    _runs: set[tuple[str, ...]] = Factory(set)
    # What was said openly so far. It is read only once there is a private part to compare it with.
    _unread: list[str] = Factory(list)
    _open_words: set[str] = Factory(set)
    private_parts: int = 0

    @property
    def is_empty(self) -> bool:
        return not (self._secrets or self.private_parts)

    @property
    def secret_count(self) -> int:
        return len(self._secrets)

    def add_secret(self, value: str) -> None:
        self._secrets[value] = None

    def take_from(self, text: str) -> str:
        """The message without its own secrets and private parts, which are remembered."""
        parts, public = private_parts(text), without_private(text)
        found = find_all(public)
        self._secrets |= dict.fromkeys(public[start:end] for start, end, _ in found)
        self._unread.append(public)
        for part in parts:
            self._learn(part)
        return masked(public, lambda _: found)

    def _learn(self, part: str) -> None:
        while self._unread:
            self._open_words.update(map(_key, _TOKEN.findall(self._unread.pop())))
        self.private_parts += 1
        self._secrets |= dict.fromkeys(part[start:end] for start, end, _ in find_all(part))
        tokens = _TOKEN.findall(part)
        keys = list(map(_key, tokens))
        for token, key in zip(tokens, keys, strict=True):
            if len(key) >= 2 if key.isdigit() else _is_rare(token) and key not in self._open_words:
                self._tokens.add(key)
        if keys and not (len(keys) < _QUOTED_WORDS and self._open_words.issuperset(keys)):
            self._runs.update(
                tuple(keys[at : at + _QUOTED_WORDS]) for at in range(max(1, len(keys) - _QUOTED_WORDS + 1))
            )

    def masked(self, text: str) -> str:
        text = masked(text, lambda _: (), distinctive(self._secrets))
        return masked(text, self._private_spans) if self.private_parts else text

    def answer(self, text: str) -> str:
        """One that repeats something private is left out, since the words around a gap can give it away."""
        text = masked(text, lambda _: (), distinctive(self._secrets))
        return "" if self.private_parts and self._private_spans(text) else text

    def _private_spans(self, text: str) -> list[tuple[int, int, str]]:
        found = list(_TOKEN.finditer(text.replace(MARKER, " " * len(MARKER))))
        keys = [_key(one[0]) for one in found]
        hidden = {at for at, key in enumerate(keys) if key in self._tokens}
        for length in {len(run) for run in self._runs}:
            starts = (at for at in range(len(keys)) if tuple(keys[at : at + length]) in self._runs)
            hidden.update(at for start in starts for at in range(start, min(start + length, len(keys))))
        spans: list[tuple[int, int, str]] = []
        for at in sorted(hidden):
            start = spans.pop()[0] if at - 1 in hidden else found[at].start()
            spans.append((start, found[at].end(), ""))
        return spans


def clean(text: str, hidden: Hidden | None = None) -> str:
    """What may be kept of a message. `hidden` remembers what was taken out."""
    return (hidden or Hidden()).take_from(_UNSTORABLE.sub("", without_injected(text))).strip()


def without_injected(text: str) -> str:
    """A tag that is never closed hides the rest if it starts a line. Within a sentence, it is only being named."""
    tags = list(_INJECTED_TAG.finditer(text))
    last_end = {tag["name"]: tag.start() for tag in tags if tag["end"]}
    kept, position, inside = [], 0, None
    for tag in tags:
        if inside:
            if tag["end"] and tag["name"] == inside:
                inside, position = None, tag.end()
        elif not tag["end"]:
            starts_line = tag.start() == position or text[tag.start() - 1] == "\n"
            if starts_line or last_end.get(tag["name"], 0) > tag.start():
                kept.append(text[position : tag.start()])
                inside = tag["name"]
    return "".join(kept) + ("" if inside else text[position:])
