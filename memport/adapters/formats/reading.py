"""What a file reader yields."""

from attrs import Factory, frozen

from memport.domain.model.snapshot import Snapshot


@frozen
class Reading:
    snapshot: Snapshot
    # What was skipped or guessed, each starting with where.
    notes: list[str] = Factory(list)
