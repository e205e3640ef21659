"""Cuts a record's text into passages short enough for a model to read whole.

Stored vectors line up with these passages, so a change here needs a store migration.
"""

import re

from memport.domain.model.records import Record

# In UTF-8 bytes, which track a model's tokens across scripts better than characters do.
_PASSAGE_BYTES = 600
# An answer in a conversation touches on many things, and settles one in a sentence.
_TURN_BYTES = 250
_SENTENCE = re.compile(r".+?(?:[.!?]\s+|[。！？]|\n+|\Z)", re.DOTALL)
_WORD = re.compile(r"\S{1,100}\s{0,50}|\s{1,100}")


def is_one_passage(text: str) -> bool:
    return len(text) <= _PASSAGE_BYTES and _size(text) <= _PASSAGE_BYTES


def main_passages(record: Record) -> list[str]:
    """The main text whole, which is what a bundle's `embedding` stands for, then its parts if it is long."""
    text = record.main_text
    return [text] if is_one_passage(text) else [text, *_split(text, _TURN_BYTES if record.whole_id else _PASSAGE_BYTES)]


def text_passages(record: Record) -> list[str]:
    """All that it says."""
    return main_passages(record) + _split(record.extra_text)


def cue_passages(record: Record) -> list[str]:
    """How it is asked for: the subject with the cues, and then the subject alone."""
    subject = [record.subject] if record.subject else []
    return [" ".join([*(f"{one}." for one in subject), *record.cues])] * bool(record.cues) + subject


def passages(record: Record) -> list[str]:
    return text_passages(record) + cue_passages(record)


def worded_passages(record: Record) -> list[str]:
    """The same, with a long text's whole left blank, so that no word is counted both there and in its part."""
    texts = passages(record)
    return texts if is_one_passage(record.main_text) else ["", *texts[1:]]


def _size(text: str) -> int:
    return len(text.encode())


def _split(text: str, most_bytes: int = _PASSAGE_BYTES) -> list[str]:
    """Packs whole sentences into passages. A short last one also opens the next, to keep a thought whole."""
    found: list[str] = []
    current = previous = ""
    # Most texts are ASCII, whose size needs no encoding.
    size = len if text.isascii() else _size
    for sentence in _SENTENCE.findall(text):
        for piece in [sentence] if size(sentence) <= most_bytes else _WORD.findall(sentence):
            if size(current + piece) > most_bytes:
                found.append(current)
                current = previous if size(previous) <= most_bytes // 4 else ""
            current, previous = current + piece, piece
    return [stripped for passage in (*found, current) if (stripped := passage.strip())]
