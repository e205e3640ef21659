"""Two statements with all that is known of how they compare, and what their subjects add to that."""

from typing import Literal

from attrs import frozen

from memport.domain.services.tidying import english
from memport.domain.services.tidying.comparison import Comparison

# "other" is only not known to be the same. With "apart", the texts are seen to be about two things.
Subjects = Literal["same", "close", "other", "apart", "unknown"]

# Shares of a statement's words that the other has too.
MOST_WORDS, HALF_THE_WORDS = 0.75, 0.5


@frozen
class Pair:
    words: Comparison
    likeness: float
    subjects: Subjects
    # Whether the later one alone has words of change, and whether it names something of the earlier's as given up.
    tells_of_change: bool = False
    gives_up: bool = False
    # Whether the earlier one is of something that is still to do.
    is_task: bool = False

    @property
    def is_done(self) -> bool:
        return (
            self.is_task and bool(english.DONE & self.words.new.texts - self.words.old.texts) and not self.words.swaps
        )


def refined(subjects: Subjects, wordings: Comparison, texts: Comparison) -> Subjects:
    """Vectors take "first reminder" and "final reminder" for one subject, and "retry limit" and "retry cap" for two."""
    old, new = (
        [word for word in subject.own if word.text not in english.VAGUE and not text.is_shared(word)]
        for subject, text in zip(wordings.sides, texts.sides, strict=True)
    )
    aspects = [{english.ASPECTS.get(word.text) for word in own} for own in (old, new)]
    if wordings.differ_in_scope:
        return "apart"
    said = [{word.key for word in side.words} for side in texts.sides]
    if all(word.key in said[0] & said[1] for side in wordings.sides for word in side.words if word.is_content):
        # It only names what both speak of, such as a service, and not what they say of it.
        return "unknown"
    if not any(None in own for own in aspects):
        is_same = wordings.old.covered > 0 and not (all(aspects) and aspects[0] != aspects[1])
        return "same" if is_same else "other"
    # The words by which its subject and its text both differ from the other's.
    telling = [
        {word.key for word in own if word.text not in english.ASPECTS} & {word.key for word in text.own}
        for own, text in zip((old, new), texts.sides, strict=True)
    ]
    if any(
        all(own & {word.key for word in run.words} for own, run in zip(telling, swap, strict=True))
        for swap in (*wordings.swaps, *texts.swaps)
    ):
        return "apart"
    if all(own - {None} for own in aspects) and aspects[0] & aspects[1] <= {None}:
        return "other"
    if subjects == "other" or not any(telling):
        return subjects
    # Where only one says more, it may be the narrower.
    return "close" if all(None in own for own in aspects) else "unknown"
