"""The sorts of row in a usage log. Each is written without reading another, so replicas need no lock."""

import json
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from memport.domain.model.names import digest
from memport.domain.model.usage import Listener, Reason, Told, UsageRow
from memport.ports import Head, OneOf
from memport.ports.sync import Cursor

# One answer with its records, or the place of one that was asked for again and then had none.
ANSWER, WITHDRAWN = "answer", "withdrawn"
# A conversation's latest answer, by which lists are ordered.
CONVERSATION = "conversation"
# For one record, the last time, and the last day.
GIVEN, RECALLED = "given", "recalled"
# A day on which copilots worked in a project, with where the library stood.
DAY = "day"


@frozen
class Entry:
    """A record in an answer."""

    id: str
    reason: Reason
    # Its `updated_at`, which tells the version that was given.
    version_at: str


@frozen
class Occurrence:
    """What the rows of one answer share."""

    listener: Listener
    user_id: str
    # The id that the conversation's episode has, if it is captured.
    episode_id: str
    at: str

    @property
    def conversation(self) -> str:
        return digest(f"{self.user_id} {self.episode_id}")[:20]

    @property
    def answer_id(self) -> str:
        return row_id(ANSWER, self.conversation, self.listener.answer_id)


def row_id(sort: str, *names: str | None) -> str:
    return f"{UsageRow.kind}:{digest(json.dumps([sort, *names]))[:24]}"


def of_sort(*sorts: str) -> OneOf:
    return OneOf("sort", sorts)


def last_use(sort: str, record_id: str, at: str, conversation: str = "") -> UsageRow:
    return UsageRow(
        id=row_id(sort, record_id), sort=sort, used_at=at, conversation=conversation, record_ids=(record_id,)
    )


def day(project: str | None, at: str) -> UsageRow:
    return UsageRow(id=row_id(DAY, project, at[:10]), sort=DAY, used_at=at, project=project)


def standing_at(day_row: UsageRow, head: Head) -> UsageRow:
    return evolve(day_row, data=json.dumps([head.revision, head.token]))


def cursor_of(day_row: UsageRow) -> Cursor:
    return Cursor(*json.loads(day_row.data))


def of_answer(
    occurrence: Occurrence, project: str | None, told: Sequence[Told], other_library_ids: Sequence[str]
) -> Iterator[UsageRow]:
    """For one library. An answer that also drew on others has rows in each, and so shows to none without a grant."""
    listener, at, conversation = occurrence.listener, occurrence.at, occurrence.conversation

    def row(key: str, sort: str, ids: Sequence[str] = (), **data: object) -> UsageRow:
        return UsageRow(
            id=key,
            sort=sort,
            used_at=at,
            user_id=occurrence.user_id,
            project=project,
            conversation=conversation,
            record_ids=tuple(ids),
            data=json.dumps(data, separators=(",", ":")),
        )

    if not (told or other_library_ids):
        yield row(occurrence.answer_id, WITHDRAWN)
        return
    yield row(
        occurrence.answer_id,
        ANSWER,
        [one.record.id for one in told],
        occasion=listener.occasion,
        is_subagent=listener.is_subagent,
        entries=[[one.reason, one.record.updated_at] for one in told],
        libraries=list(other_library_ids),
    )
    yield row(row_id(CONVERSATION, conversation), CONVERSATION, client=listener.client, episode=occurrence.episode_id)
    # To name a subject is to give nothing of the record.
    yield from (last_use(GIVEN, one.record.id, at, conversation) for one in told if one.reason != "subject")


def entries_of(answer: UsageRow) -> list[Entry]:
    return [Entry(key, *rest) for key, rest in zip(answer.record_ids, json.loads(answer.data)["entries"], strict=True)]
