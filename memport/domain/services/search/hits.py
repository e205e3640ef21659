"""What a search returns."""

from collections.abc import Sequence

from attrs import frozen

from memport.domain.model.time_words.periods import Period
from memport.domain.services.indexing.unembedded import Unembedded
from memport.ports import Record


@frozen
class Answer:
    """How it went for one query."""

    query: str
    # What its time words were read as.
    period: Period | None = None
    # False if nothing is closer to it than chance would bring.
    is_close: bool = True


@frozen
class Hit:
    library_id: str
    record: Record
    # The query's cosine to the record's main text, or to the best part of it if it is long.
    score: float
    # For each passage, its cosine to the question and its word score.
    cosines: Sequence[float] = ()
    words: Sequence[float] = ()
    # The place of its query among the answers.
    query: int = 0
    # See `closeness.confidences`.
    confidence: float = 0
    # Set where it comes with other statements on its subject.
    stated_at: str | None = None


@frozen
class Found:
    hits: Sequence[Hit]
    answers: Sequence[Answer] = ()
    # Set if some records could be found by their words alone.
    unembedded: Unembedded | None = None
