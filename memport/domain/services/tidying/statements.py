"""Tells records that say the same from a fact and the later one that may replace it."""

import re
from collections.abc import Mapping, Sequence

from attrs import frozen

from memport.domain.model.change_words import tells_of_change
from memport.domain.model.passages import is_one_passage
from memport.domain.services.search.replaceable import NEAR_DUPLICATE, RELATED, SAME_SUBJECT, STANDING_OUT
from memport.domain.services.tidying.findings import Finding
from memport.ports import Adr, Episode, Memory, Record, Skill
from memport.ports.index import Analyzer

Nearest = Sequence[tuple[Record, float]]

# No finding has a lower likeness.
LEAST_LIKENESS = RELATED
# The share of their words that two long texts must have in common.
_SAME_WORDS = 0.9
_WORD = re.compile(r"\w+(?:['\u2019.:+#-]+\w+)*[+#]*")
# The words that make two like sentences say different things.
_DECISIVE = re.compile(r".*\d.*|no|not|never|without|cannot|.*n['\u2019]t", re.IGNORECASE)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _body(record: Record) -> str:
    """A skill's copy has another name, since no two may share one."""
    return record.content if isinstance(record, Skill) else f"{record.main_text}\n{record.extra_text}"


@frozen
class Judge:
    _analyzer: Analyzer

    def findings(self, records: Sequence[Record], nearest: Mapping[str, Nearest]) -> list[Finding]:
        """`records` come the latest changed first. Applied in the order given, no fix spoils a later one."""
        groups = self._duplicates(records, nearest)
        grouped = {record.id for group in groups for record in group}
        dropped = grouped - {group[0].id for group in groups}
        outdated = []
        for newer in records:
            others = [one for one in nearest[newer.id] if one[0].id not in dropped]
            if newer.id not in grouped and (found := _outdated_by(newer, others)) and found.items[1].id not in grouped:
                grouped.add(found.items[1].id)
                outdated.append(found)
        return [*(Finding("duplicate", group, _why_duplicates(group)) for group in groups), *outdated]

    def _duplicates(self, records: Sequence[Record], nearest: Mapping[str, Nearest]) -> list[list[Record]]:
        group_of: dict[str, list[Record]] = {}
        groups = []
        for record in records:
            group = group_of.get(record.id, [record])
            for other, likeness in nearest[record.id]:
                # Each must match the first, or a group could drift from one fact to another.
                is_like = other.id not in group_of and self._say_the_same(record, other, likeness)
                if is_like and (record is group[0] or _words(_body(record)) == _words(_body(group[0]))):
                    groups += [group] if len(group) == 1 else []
                    group.append(other)
                    group_of[record.id] = group_of[other.id] = group
        return [self._keeper_first(group) for group in groups]

    def _keeper_first(self, group: Sequence[Record]) -> list[Record]:
        """The latest, unless another says more. Of ADRs the first, since people cite its number."""

        def rank(record: Record) -> int:
            if isinstance(record, Adr):
                return record.number
            return not (_is_statement(record) and self._terms(record) > self._terms(group[0]))

        return sorted(group, key=rank)

    def _terms(self, record: Record) -> set[str]:
        return set(self._analyzer.terms(_body(record)))

    def _say_the_same(self, one: Record, other: Record, likeness: float) -> bool:
        if likeness < (SAME_SUBJECT if isinstance(one, Skill) else NEAR_DUPLICATE) or _are_distinct(one, other):
            return False
        words, other_words = _words(_body(one)), _words(_body(other))
        if words == other_words:
            return True
        if any(map(_DECISIVE.fullmatch, {*words} ^ {*other_words})):
            return False
        terms, other_terms = self._terms(one), self._terms(other)
        if not (_is_statement(one) and _is_statement(other)):
            return len(terms & other_terms) >= _SAME_WORDS * len(terms | other_terms) > 0
        if tells_of_change(one.main_text) != tells_of_change(other.main_text):
            return False
        # Where each has words of its own, as in staging and production, they may be two facts.
        return terms <= other_terms or other_terms <= terms


def _is_statement(record: Record) -> bool:
    return isinstance(record, Memory) and is_one_passage(record.content)


def _are_distinct(one: Record, other: Record) -> bool:
    """The same can happen twice, and an ADR in a chain is part of a history."""
    if isinstance(one, Episode) and isinstance(other, Episode):
        return one.occurred_at[:10] != other.occurred_at[:10]
    if isinstance(one, Adr) and isinstance(other, Adr):
        return one.status != other.status or one.status == "superseded" or bool(one.supersedes or other.supersedes)
    return False


def _why_duplicates(group: Sequence[Record]) -> str:
    is_exact = all(_words(_body(one)) == _words(_body(group[0])) for one in group)
    return "They have the same words." if is_exact else "They say nearly the same."


def _outdated_by(newer: Record, nearest: Nearest) -> Finding | None:
    """Stricter than the hint at a save, which a copilot sifts. Only the nearest counts, and it must stand out."""
    if not (nearest and _is_statement(newer) and _is_statement(older := nearest[0][0])):
        return None
    likeness, background = nearest[0][1], nearest[2][1] if len(nearest) > 2 else 0
    is_change = tells_of_change(newer.main_text)
    if likeness < max(RELATED if is_change else SAME_SUBJECT, background + STANDING_OUT):
        return None
    if is_change:
        return Finding("outdated", [newer, older], "The later one tells of a change, on the same subject.")
    # One save or import does not correct itself.
    if newer.updated_at == older.updated_at or (newer.context_id and newer.context_id == older.context_id):
        return None
    return Finding("outdated", [newer, older], "The later one is on the same subject, in other words or figures.")
