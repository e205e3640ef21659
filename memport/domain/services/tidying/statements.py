"""Tells records that say the same from a fact and the later one that may replace it."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from attrs import Factory, define

from memport.domain.model import provenance, skill_keys
from memport.domain.model.change_words import tells_of_change
from memport.domain.model.passages import is_one_passage
from memport.domain.services.search.replaceable import STANDING_OUT
from memport.domain.services.tidying import changes, english, pairs, sameness
from memport.domain.services.tidying.comparison import Comparison
from memport.domain.services.tidying.findings import Finding
from memport.domain.services.tidying.pairs import Likeness, Near, Pair, Subjects
from memport.domain.services.tidying.wording import Reader, Word, exact_words, spelling
from memport.ports import Adr, Episode, Memory, Record, Skill

# A longer text says too many things to be compared as one statement.
_STATEMENT_CHARS = 600
# The share of a long text's words that its copy must have.
_SAME_WORDS = 0.9
# So many words make a short sentence.
_FEW_WORDS = 12
# The words of its own that a reworded document has at least.
_REWORDED_WORDS = 3


def _body(record: Record) -> str:
    """A skill's copy has another name, since no two may share one. Tags state nothing."""
    if isinstance(record, Skill):
        return f"{record.description}.\n{record.content}"
    if isinstance(record, Adr):
        parts = (record.title, record.context, record.decision, record.consequences, record.alternatives)
        return ".\n".join(filter(None, parts))
    return f"{record.title}.\n{record.content}" if isinstance(record, Episode) else record.main_text


@define
class Judge:
    _reader: Reader
    _likeness_of: Likeness
    # A text meets many others, and is read once.
    _read: Callable[[str], list[Word]] = Factory(lambda self: cache(self._reader.words), takes_self=True)
    _spelt: Callable[[str], list[str]] = Factory(lambda: cache(spelling))
    _is_told: Callable[[str], bool] = Factory(lambda: cache(_tells_of_change))
    _given_up: Callable[[str], list[str]] = Factory(lambda: cache(_given_up))

    def duplicates(self, records: Sequence[Record], nearest: Mapping[str, Sequence[Near]]) -> list[Finding]:
        """`records` come the latest changed first."""
        group_of: dict[str, list[Record]] = {}
        groups = []
        for record in records:
            group = group_of.get(record.id, [record])
            for near in nearest.get(record.id, ()):
                # Each must match the first, or a group could drift from one fact to another.
                is_like = near.record.id not in group_of and self._say_the_same(record, near)
                if is_like and self._spelling(record) == self._spelling(group[0]) and self._fits(near, group[1:]):
                    groups += [group] if len(group) == 1 else []
                    group.append(near.record)
                    group_of[record.id] = group_of[near.record.id] = group
        return [Finding("duplicate", self._keeper_first(group), self._why_duplicates(group)) for group in groups]

    def why_outdated(self, older: Record, newer: Record, near: Near) -> str | None:
        """Stricter than the hint at a save, which a copilot sifts."""
        is_candidate = _is_statement(older) and _is_statement(newer) and self._may_outdate(newer, near)
        if not (is_candidate and self._are_english(older, newer)):
            return None
        pair = self._pair(older, newer, near)
        if _were_said_together(older, newer) and not pair.tells_of_change:
            return None
        if not (why := changes.why_outdated(pair)):
            return None
        alike = "They have the same subject" if pair.subjects == "same" else "They are about the same thing"
        return f"{alike}, and the later one {why}."

    def _may_outdate(self, newer: Record, near: Near) -> bool:
        """Spares reading the words of most pairs."""
        is_alike = near.likeness >= changes.ABOUT_WHAT_IS_GONE
        return near.may_share_a_subject or (is_alike and (near.lead >= STANDING_OUT or self._is_told(newer.main_text)))

    def _spelling(self, record: Record) -> list[str]:
        return self._spelt(_body(record))

    def _figures(self, record: Record) -> set[str]:
        return {word.key for word in self._read(_body(record)) if word.sort == "figure"} - {"1"}

    def _are_english(self, one: Record, other: Record) -> bool:
        words = self._spelling(one), self._spelling(other)
        return all(map(english.is_english, words)) and any(map(english.is_surely_english, words))

    def _pair(self, older: Record, newer: Record, near: Near) -> Pair:
        words = Comparison.of(self._read(_body(older)), self._read(_body(newer)))
        subjects: Subjects = "unknown"
        asks_for_a_value = False
        if older.subject and newer.subject and near.subjects is not None:
            wordings = Comparison.of(self._read(older.subject), self._read(newer.subject))
            subjects = pairs.subjects_of(near, wordings, words, self._likeness_of)
            asks_for_a_value = pairs.ask_for_a_value(wordings)
        if not (isinstance(older, Memory) and isinstance(newer, Memory)):
            return Pair(words, near, subjects, self._likeness_of)
        is_supposed = not english.SUPPOSING.isdisjoint(words.new.texts - words.old.texts)
        return Pair(
            words,
            near,
            subjects,
            self._likeness_of,
            tells_of_change=self._is_told(newer.content) and not self._is_told(older.content),
            gives_up=not is_supposed and self._gives_up(words, newer.content) > self._gives_up(words, older.content),
            asks_for_a_value=asks_for_a_value,
            is_done=_finishes(older, newer, words),
        )

    def _gives_up(self, words: Comparison, text: str) -> bool:
        """Whether the text says that something in the earlier statement has given way."""
        held = {word.key: word.sort for word in words.old.words}
        # A long statement is about more than any plain word of it.
        wanted = {"name", "figure", "plain"} if len(held) <= _FEW_WORDS else {"name", "figure"}
        for phrase in self._given_up(text):
            sorts = {held.get(word.key) for word in self._read(phrase) if word.is_content}
            if sorts & wanted and None not in sorts:
                return True
        return False

    def _say_the_same(self, record: Record, near: Near) -> bool:
        other = near.record
        if not sameness.may_say_the_same(near) or self._are_distinct(record, other):
            return False
        if exact_words(_body(record)) != exact_words(_body(other)):
            return False
        if self._spelling(record) == self._spelling(other):
            return True
        if not self._are_english(record, other):
            return False
        if max(len(_body(record)), len(_body(other))) > _STATEMENT_CHARS:
            return self._is_near_copy(record, other)
        if self._figures(record) != self._figures(other):
            # This spares comparing most pairs.
            return False
        pair, is_document = self._pair(other, record, near), not isinstance(record, Memory)
        if is_document and self._are_named_apart(pair.words, other, record):
            return False
        return sameness.say_the_same(pair, are_documents=is_document)

    def _are_named_apart(self, texts: Comparison, older: Record, newer: Record) -> bool:
        """Whether their names or titles differ in words that only its own text has, as deploy-api and deploy-web do."""
        names = self._names(older, newer)
        if not names.are_swapped(texts.old.own, texts.new.own):
            return False
        # Where the text is worded anew, so is the name.
        is_reworded = all(len(set(side.own)) >= _REWORDED_WORDS for side in texts.sides)
        return not (is_reworded and self._likeness_of(names.old.own, names.new.own) >= sameness.REWORDED)

    def _names(self, *records: Record) -> Comparison:
        names = (one.title if isinstance(one, Adr) else one.heading or "" for one in records)
        return Comparison.of(*(self._read(name.replace("_", " ")) for name in names))

    def _fits(self, near: Near, others: Sequence[Record]) -> bool:
        """Two that each add something to a third can still differ from each other."""
        return all(self._say_the_same(one, near) for one in others[:2])

    def _is_near_copy(self, one: Record, other: Record) -> bool:
        """Whether one long text is the other with a few words added, none of which could change what it says."""
        short, long = sorted((one, other), key=lambda record: len(self._spelling(record)))
        if len(self._spelling(short)) < _SAME_WORDS * len(self._spelling(long)):
            return False
        added = _added(self._spelling(short), self._spelling(long))
        if added is None:
            return False
        decisive = {word.text for word in self._read(_body(long)) if word.sort in ("figure", "name", "negation")}
        return (decisive | english.NARROWING).isdisjoint(english.SAME.get(one, one) for one in added)

    def _are_distinct(self, one: Record, other: Record) -> bool:
        """The same can happen twice, and an ADR in a chain is part of a history."""
        if isinstance(one, Episode) and isinstance(other, Episode):
            name_a_day = all(any(word.measure == "date" for word in self._read(own.title)) for own in (one, other))
            return one.occurred_at[:10] != other.occurred_at[:10] and not name_a_day
        if isinstance(one, Adr) and isinstance(other, Adr):
            return one.status != other.status or one.status == "superseded" or bool(one.supersedes or other.supersedes)
        if isinstance(one, Skill) and isinstance(other, Skill):
            # Its keys can limit what a skill may do.
            return skill_keys.keys_of(one) != skill_keys.keys_of(other) or self._names(one, other).differ_in_scope
        return False

    def _keeper_first(self, group: Sequence[Record]) -> list[Record]:
        """The latest, unless another says more. Of ADRs the first, since people cite its number."""

        def rank(record: Record) -> int:
            if isinstance(record, Adr):
                return record.number
            return not set(self._spelling(record)) > set(self._spelling(group[0]))

        return sorted(group, key=rank)

    def _why_duplicates(self, group: Sequence[Record]) -> str:
        if all(self._spelling(one) == self._spelling(group[0]) for one in group):
            return "They have the same words."
        return "They are close in meaning, and differ in no figure, name or negation."


def _added(short: Sequence[str], long: Sequence[str]) -> list[str] | None:
    """The words that make the one into the other. None if adding some is not enough."""
    added, at = [], 0
    for word in long:
        if at < len(short) and word == short[at]:
            at += 1
        else:
            added.append(word)
    return added if at == len(short) else None


def _given_up(text: str) -> list[str]:
    return [found[1] for found in (*english.GIVING_WAY.finditer(text), *english.GONE.finditer(text))]


def _tells_of_change(text: str) -> bool:
    text = english.HABITUAL.sub("", text)
    return tells_of_change(text) or english.CHANGED.search(text) is not None


def _finishes(older: Memory, newer: Memory, words: Comparison) -> bool:
    said, is_task = words.new.texts - words.old.texts, older.memory_type == "task"
    if words.swaps or not (is_task or english.UNDONE & words.old.texts):
        return False
    is_past = is_task and newer.memory_type != "task" and any(text.endswith("ed") for text in said)
    return bool(english.DONE & said) or (is_past and not (english.UNDONE | english.LIMITING) & said)


def _is_statement(record: Record) -> bool:
    return isinstance(record, Memory) and is_one_passage(record.content)


def _were_said_together(one: Record, other: Record) -> bool:
    """One save, episode or imported file does not correct itself."""
    if one.created_at == other.created_at or (one.context_id and one.context_id == other.context_id):
        return True
    files = [{place.path for place in known.places} if (known := provenance.of(own)) else set() for own in (one, other)]
    return bool(files[0] & files[1])
