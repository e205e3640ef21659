"""What copilots were given, and when. It holds ids and times, and no word of a prompt, a command or a record."""

from typing import ClassVar, Literal

from attrs import frozen

from memport.domain.model.records import Record

# What brought an answer. A copilot `asked` for a briefing itself, and a `held` call waited for its rule to be read.
Occasion = Literal["start", "compaction", "prompt", "tool", "held", "asked"]
# Why a record was in it. These are a stored format.
Reason = Literal[
    "preference", "important", "topic", "task", "decision", "episode", "subject",
    "named", "words", "cue", "meaning", "replaceable", "rule", "newer",
]  # fmt: skip


@frozen
class Listener:
    """The copilot that a call's answer goes to."""

    client: str
    # The client's own, or else made up.
    conversation_id: str
    occasion: Occasion
    # The same when a client asks again, to have another answer in place of the first.
    answer_id: str
    is_subagent: bool = False


@frozen
class Told:
    library_id: str
    record: Record
    reason: Reason


@frozen(kw_only=True)
class UsageRow:
    """A row of a library's usage log, which lies beside its content: no revision counts it, and no copy carries it."""

    kind: ClassVar[str] = "usage"

    id: str
    # Which of the domain's sorts of row it is.
    sort: str
    used_at: str
    user_id: str = ""
    project: str | None = None
    conversation: str = ""
    record_ids: tuple[str, ...] = ()
    # JSON that only the domain reads.
    data: str = "{}"
