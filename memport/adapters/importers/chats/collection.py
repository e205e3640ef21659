"""Gathers an import's conversations into a reading, keeping of each only its episode."""

from attrs import Factory, define, evolve

from memport.adapters.importers.chats.conversation import Conversation
from memport.adapters.importers.chats.summary import episode_fields
from memport.adapters.importers.reading import Reading
from memport.domain.model.errors import InvalidInput
from memport.domain.model.masking import with_mask_count
from memport.domain.model.secrets import MARKER
from memport.ports import Episode, Memory


@define
class Collection:
    reading: Reading
    _records: dict[str, Episode | Memory] = Factory(dict)
    _private_parts: dict[str, int] = Factory(dict)
    _unasked: int = 0

    def add(self, conversation: Conversation | None) -> None:
        """Of two copies of a conversation, the one that goes on longer stays."""
        if conversation is None:
            self._unasked += 1
            return
        if not conversation.id:
            # Early exports name no id. How a conversation began does not change from one export to the next.
            began = conversation.started_at if conversation.started_at != self.reading.snapshot.taken_at else ""
            conversation = evolve(conversation, id=f"{began} {conversation.turns[0].question}")
        fields = episode_fields(conversation)
        arguments = self.reading.stamp(fields["id"], conversation.started_at, conversation.last_at)
        arguments.update(fields)
        episode = with_mask_count(Episode(**arguments))
        if episode.id not in self._records or self._records[episode.id].updated_at <= episode.updated_at:
            self._records[episode.id] = episode
            self._private_parts[episode.id] = conversation.hidden.private_parts

    def add_memory(self, memory_id: str, content: str) -> None:
        self._records[memory_id] = Memory(content=content, **self.reading.stamp(memory_id))

    def finish(self, name: str) -> Reading:
        if self._unasked:
            self.reading.left_out += self._unasked
            self.reading.notes.append(f"{name}: skipped {self._unasked:,} conversation(s) with no question to keep")
        elif not self._records:
            problem = f" {self.reading.notes[0]}." if self.reading.notes else ""
            raise InvalidInput(
                f"{name} holds no conversations.{problem} Give a transcript of Claude Code, Codex or Gemini CLI, "
                "a folder of them, or ChatGPT's or Claude's export.",
                code="unknown_format",
            )
        self.reading.snapshot.records += self._records.values()
        markers = sum(record.main_text.count(MARKER) for record in self._records.values())
        self.reading.masked += markers + sum(self._private_parts.values())
        return self.reading
