"""What one statement has that another lacks."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise, takewhile

from attrs import frozen

from memport.domain.services.tidying import english
from memport.domain.services.tidying.wording import Word

# Stems from this length on match one that they begin, as "approv" does "approver".
_STEM_CHARS = 5
# What a sentence is about is named within so many words.
_TOPIC_WORDS = 5
_BEFORE_A_SPAN = {"every", "for", "in", "by", "at"}


@frozen
class Run:
    """Words in a row that the other statement lacks, and what stands around them."""

    words: Sequence[Word]
    # The keys of the nearest words that both have. Empty at the edge of a clause.
    left: str
    right: str
    # The small word before it, other than an article, and whether the word on its right follows at once.
    lead: str
    is_modifier: bool
    # Whether nothing of weight comes before it.
    opens: bool

    @property
    def has_name(self) -> bool:
        return any(word.sort == "name" for word in self.words)


@frozen(slots=False)
class Side:
    """One statement, held against the other."""

    words: Sequence[Word]
    other: Sequence[Word]

    @cached_property
    def _theirs(self) -> set[str]:
        """With each two words joined, since "stand-up" is "standup"."""
        return {word.key for word in self.other} | {one.text + two.text for one, two in pairwise(self.other)}

    @cached_property
    def _in_other_forms(self) -> set[Word]:
        """Those that the other has joined, as initials, spelt out, or with another ending."""
        texts, starts = {word.text for word in self.other}, {word.key[:3] for word in self.other}
        found = {word for pair in pairwise(self.words) if pair[0].text + pair[1].text in texts for word in pair}
        found.update(_initials(self.words, self.other), *_initials(self.other, self.words).values())
        return found | {
            word
            for word in self.words
            if word.sort == "plain" and word.key[:3] in starts and word.key not in self._theirs
            if any(_are_akin(word.key, one.key) for one in self.other if one.sort == "plain")
        }

    def is_shared(self, word: Word) -> bool:
        return word.key in self._theirs or word.text in self._theirs or word in self._in_other_forms

    def other_has(self, word: Word) -> bool:
        """As `is_shared`, for a word that may not be among this one's."""
        return self.is_shared(word) or (
            word not in self.words and any(_are_akin(word.key, one.key) for one in self.other)
        )

    @cached_property
    def own(self) -> list[Word]:
        return [word for word in self.words if word.is_content and not self.is_shared(word)]

    def own_of(self, sort: str) -> list[Word]:
        return [word for word in self.own if word.sort == sort]

    @cached_property
    def texts(self) -> set[str]:
        return {word.text for word in self.words}

    @cached_property
    def has_name(self) -> bool:
        return any(word.sort == "name" for word in self.words)

    @cached_property
    def has_own_verb(self) -> bool:
        """Whether it ties a name to its thing in a way that the other does not, as "written in Go" does."""
        words = [word for word in self.words if word.sort != "small"]
        return any(
            two.sort == "name"
            and two in self.own
            and one.text.endswith(("ed", "en", "ilt"))
            and not self.is_shared(one)
            for one, two in pairwise(words)
        )

    @cached_property
    def has_own_noun(self) -> bool:
        return any(two in self.own and one.text in english.ARTICLES | {"own"} for one, two in pairwise(self.words))

    @cached_property
    def may_open_with_a_name(self) -> bool:
        """That the other lacks, as "Alice approves" does. A capital says nothing there."""
        if len(self.words) < 2:
            return False
        first, second = self.words[:2]
        is_verb = second.text in english.BE or (second.text.endswith(("s", "ed")) and second.text[-2:] != "ss")
        return first in self.own and is_verb and not first.text.endswith(("s", "ed", "ing"))

    @cached_property
    def is_numbered(self) -> bool:
        """Whether a figure of its own says which thing it is about, as in "Room 12 has a projector"."""
        opening = takewhile(
            lambda word: word.is_content, (one for one in self.words if one.text not in english.ARTICLES)
        )
        return any(word.text[0].isdigit() and not word.measure and word in self.own for word in list(opening)[1:3])

    @cached_property
    def covered(self) -> float:
        """The share of its words, figures and their units aside, that the other has too."""
        words = {one for one in self.words if one.sort in ("name", "plain") and not one.is_unit}
        return len(words.difference(self.own)) / len(words) if words else 0

    @cached_property
    def negations(self) -> int:
        """With the words that do a negation's work, such as "forbids" or "immutable", unless the other has them too."""
        texts = [word.text for word in self.words]
        implied = (one for one in self.words if english.DENYING.fullmatch(one.text) and not self.is_shared(one))
        # "No tabs and no spaces" has one.
        repeated = texts.count("nor") + (texts.count("no") > 1 and ("and", "no") in pairwise(texts))
        return len([*implied]) + sum(word.sort == "negation" for word in self.words) - repeated

    @cached_property
    def denies_the_other(self) -> bool:
        """Whether the word right after a negation is one of the other's, as in "no approval"."""
        words = (word for word in self.words if word.sort != "small")
        return any(
            (one.sort == "negation" or english.DENYING.fullmatch(one.text)) and two.is_content and self.is_shared(two)
            for one, two in pairwise(words)
        )

    @cached_property
    def denied(self) -> set[str]:
        """The keys of the words that follow a negation in its clause. "Is not" denies those before it too."""
        found: list[Word] = []
        for at, word in enumerate(self.words):
            if word.sort == "negation":
                found += _clause(self.words[at + 1 :])
                found += _clause(self.words[at::-1]) if at and self.words[at - 1].text in english.AUXILIARIES else ()
        return {word.key for word in found if word.is_content}

    @cached_property
    def affirmed(self) -> set[str]:
        return {word.key for word in self.words if word.is_content} - self.denied

    @cached_property
    def runs(self) -> list[Run]:
        words, found, end = self.words, [], 0
        own = {word for word in self.own if word.sort != "figure" and not word.is_unit}
        for is_own, group in groupby(words, own.__contains__):
            run = list(group)
            start, end = end, end + len(run)
            if is_own:
                before, after = list(_clause(words[:start][::-1])), list(_clause(words[end:]))
                lead = next((one for one in before if one.text not in english.ARTICLES), None)
                found.append(
                    Run(
                        run,
                        self._anchor(before),
                        self._anchor(after),
                        lead.text if lead and not lead.is_content else "",
                        is_modifier=bool(after) and after[0].sort in ("name", "plain", "light"),
                        opens=not any(one.is_content or one.sort == "light" for one in words[:start]),
                    )
                )
        return found

    def _anchor(self, words: Sequence[Word]) -> str:
        for word in words:
            if word.sort == "figure" or word.is_unit:
                return "#"
            if word.is_content or (word.sort == "light" and self.is_shared(word)):
                return word.key if self.is_shared(word) else "?"
        return ""

    @cached_property
    def counted(self) -> dict[str, str]:
        """By a figure without a unit, the word after it."""
        pairs = pairwise(self.words)
        return {one.key: two.key for one, two in pairs if one.sort == "figure" and not one.measure and two.is_noun}

    @cached_property
    def spans(self) -> dict[str, str]:
        """By a figure, the word that tells "every 5 minutes" from "for 5 minutes"."""
        pairs = pairwise(self.words)
        return {two.key: one.text for one, two in pairs if two.sort == "figure" and one.text in _BEFORE_A_SPAN}

    @cached_property
    def is_qualified(self) -> bool:
        """Whether it narrows what both speak of: "reseller invoices", "invoices for Acme", "invoice links are"."""
        if any(one.lead in ("for", "in") and one.has_name and one.left != "?" for one in self.runs):
            return True
        topic = list(takewhile(lambda word: word.text not in english.BE, self.words))
        theirs = [word.key for word in self.other if word.is_content][:1]
        words = [
            word for one in self.runs if one.opens and one.is_modifier and one.right in theirs for word in one.words
        ]
        if 1 < len(topic) < min(len(self.words), _TOPIC_WORDS) and any(word.key in theirs for word in topic[:-1]):
            words += [word for word in self.own_of("plain") if word is topic[-1]]
        return any(word.text not in english.ASPECTS for word in words)


def _initials(words: Sequence[Word], other: Sequence[Word]) -> dict[Word, Sequence[Word]]:
    """By each short name, the words in a row that only the other has, and that it stands for."""
    return {
        word: spelt
        for word in words
        if word.sort == "name" and len(word.text) in (3, 4)
        for at, first in enumerate(other)
        if first.text[0] == word.text[0]
        for spelt in (other[at : at + len(word.text)], other[at : at + len(word.text) - 1])
        if _stands_for(word.text, spelt) and all(one.is_content and one not in words for one in spelt)
    }


def _stands_for(initials: str, words: Sequence[Word]) -> bool:
    """The last name may give two letters, as in "KMP" for "Kotlin Multiplatform"."""
    first, last = "".join(word.text[0] for word in words), words[-1]
    return initials == first or (initials[:-1] == first and last.sort == "name" and initials[-1] in last.text[1:])


def _are_akin(one: str, other: str) -> bool:
    if other in (f"{one}i", f"{one}li", f"{one}er") or one in (f"{other}i", f"{other}li", f"{other}er"):
        # The stemmer leaves these of "fully", "safely" and "loader".
        return True
    return min(len(one), len(other)) >= _STEM_CHARS and (one.startswith(other) or other.startswith(one))


def _clause(words: Sequence[Word]) -> Iterator[Word]:
    for word in words:
        if word.sort == "stop":
            return
        yield word
