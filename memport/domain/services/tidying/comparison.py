"""How the words of two statements differ."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from attrs import frozen

from memport.domain.services.tidying import english
from memport.domain.services.tidying.sides import Run, Side
from memport.domain.services.tidying.wording import Word

_SHORTEST_PREFIXED = 4
# Two texts follow one pattern if they share this much of their pairs of adjacent words.
_SAME_PAIRS = 0.5


@frozen(slots=False)
class Comparison:
    old: Side
    new: Side

    @classmethod
    def of(cls, old: Sequence[Word], new: Sequence[Word]) -> "Comparison":
        return cls(Side(old, new), Side(new, old))

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.old, self.new

    @cached_property
    def swaps(self) -> list[tuple[Run, Run]]:
        """Where each has other words in the same place, as "product pages" and "category pages" do."""
        return [(one, other) for one in self.old.runs for other in self.new.runs if _fill_one_place(one, other)]

    def are_swapped(self, old: Sequence[Word], new: Sequence[Word]) -> bool:
        """Whether one of the swaps has some of each one's words."""
        keys = [{word.key for word in own} for own in (old, new)]
        return any(
            all(any(word.key in own for word in run.words) for own, run in zip(keys, swap, strict=True))
            for swap in self.swaps
        )

    @cached_property
    def is_reworded(self) -> bool:
        """False for two that follow one pattern, where any other word is there to tell them apart."""
        old, new = ({*pairwise(one.key for one in side.words if one.sort != "stop")} for side in self.sides)
        return len(old & new) < _SAME_PAIRS * min(len(old), len(new)) and len(self.swaps) < max(
            len(side.runs) for side in self.sides
        )

    @cached_property
    def is_reordered(self) -> bool:
        both = {word.key for word in self.old.words if word.is_content} & {word.key for word in self.new.words}
        old, new = (list(dict.fromkeys(word.key for word in side.words if word.key in both)) for side in self.sides)
        return old != new

    @cached_property
    def differ_in_scope(self) -> bool:
        """Whether one is about staging, say, and the other about production."""
        old, new = ({text.removesuffix("s") for text in side.texts} | side.texts for side in self.sides)
        return any(scopes & old - new and scopes & new - old for scopes in english.SCOPES)

    @cached_property
    def is_one_narrower(self) -> bool:
        """Whether only one names an environment, makes an exception, or adds a limit to the same sentence."""
        unshared = self.old.texts ^ self.new.texts
        return bool(unshared & english.NARROWING or (unshared & english.BOUNDING and not self.is_reworded))

    def take_sides(self, pairs: Sequence[Sequence[frozenset[str]]]) -> bool:
        """Whether one has a sort of word that the other lacks, and that has the opposite sort in its place."""
        both = ((self.old.texts, self.new.texts), (self.new.texts, self.old.texts))
        return any(
            ours & one and not theirs & one and (theirs - ours) & other
            for ours, theirs in both
            for pair in pairs
            for one, other in (pair, pair[::-1])
        )

    @cached_property
    def have_opposites(self) -> bool:
        old, new = self.old.texts - self.new.texts, self.new.texts - self.old.texts
        if self.take_sides(english.OPPOSITES):
            return True
        prefixes = ("un", "in", "im", "dis", "non", "de")
        return any(
            prefix + word in others
            for own, others in ((old, new), (new, old))
            for word in own
            if len(word) >= _SHORTEST_PREFIXED
            for prefix in prefixes
        )

    @cached_property
    def differ_in_negation(self) -> bool:
        """In how many they have, or in what they deny."""
        old, new = self.sides
        return old.negations != new.negations or bool(old.denied & new.affirmed and new.denied & old.affirmed)

    @cached_property
    def have_rival_figures(self) -> bool:
        """Whether each has a figure of its own for the same thing, or a period, as "weekly" and "monthly" are."""
        if all(any(english.UNITS.get(one.text) == "duration" for one in side.own) for side in self.sides):
            return True
        return any(
            one.measure == other.measure and (one.measure or self._count_the_same(one, other))
            for one in self.old.own_of("figure")
            for other in self.new.own_of("figure")
        )

    @cached_property
    def measure_the_same(self) -> bool:
        old, new = ({word.measure for word in side.own_of("figure")} - {""} for side in self.sides)
        return bool(old & new)

    @cached_property
    def differ_in_figures(self) -> bool:
        """In their values, or in which is for what."""
        figures = ([one for one in side.words if one.sort == "figure"] for side in self.sides)
        # A rewording may repeat one.
        old, new = (sorted(dict.fromkeys(own) if self.is_reworded else own, key=_measure) for own in figures)
        if [word.text for word in old + new] == ["one"]:
            # That is no more than "a".
            return self.have_rival_figures
        if [one.key for one in old] != [one.key for one in new] and (
            sorted(one.key for one in old) != sorted(one.key for one in new) or len({*map(_measure, old)}) < len(old)
        ):
            return True
        if any(self.new.spans.get(key, lead) != lead for key, lead in self.old.spans.items()):
            return True
        units = [{word.key for word in side.words if word.is_unit and old} for side in self.sides]
        return (
            units[0] != units[1]
            or self.have_rival_figures
            or any(
                self.new.counted.get(key, noun) != noun
                and (noun in self.new.counted.values() or noun not in self.new.affirmed)
                for key, noun in self.old.counted.items()
            )
        )

    def _count_the_same(self, one: Word, other: Word) -> bool:
        """Four workers and two retries do not."""
        counted = [_after(side.words, word) for side, word in zip(self.sides, (one, other), strict=True)]
        return not all(word and word in side.own for side, word in zip(self.sides, counted, strict=True))


def _after(words: Sequence[Word], word: Word) -> Word | None:
    return next((two for one, two in pairwise(words) if one is word and two.is_noun), None)


def _measure(word: Word) -> tuple[str, int]:
    """A version and a count cannot be taken for each other either."""
    return word.measure, word.key.count(".")


def _fill_one_place(one: Run, other: Run) -> bool:
    """Two verbs after one noun do not count, since they are as often two words for the same."""
    same_left, same_right = one.left == other.left != "?", one.right == other.right != "?"
    if same_right and one.right and ((one.is_modifier and other.is_modifier) or (one.opens and other.opens)):
        return True
    if one.lead == other.lead and one.lead in english.PREPOSITIONS | english.BE | english.LIGHT:
        return same_left or same_right
    return same_left and bool(one.left) and ((one.has_name and other.has_name) or (same_right and not one.right))
