"""Finds the turns that were rewound in Claude Code, whose lines each name their parent.

Walking up from the last line would lose turns: chains break at a resume, and fork at parallel calls, hooks and retries.
So lines are read in the file's order, and only one thing is a rewind: two prompts that follow the same message.
"""

from attrs import Factory, define

from memport.adapters.importers.chats.cleaning import without_injected
from memport.adapters.importers.chats.draft import Draft, Place
from memport.adapters.importers.chats.loose_json import Json, object_in, string


@define
class Tree:
    draft: Draft
    # For each line, the nearest prompt or message of the model's at or above it. Empty where the chain is broken.
    _messages: dict[str, str] = Factory(dict)
    _turn_of_message: dict[str, int] = Factory(dict)
    # The latest prompt that followed each message.
    _prompts: dict[str, Place] = Factory(dict)
    # For each turn, the message that its question followed.
    _followed: dict[int, str] = Factory(dict)

    def add(self, line: Json) -> bool:
        """False for a line that was read before."""
        uuid, parent = string(line.get("uuid")), string(line.get("parentUuid"))
        if uuid in self._messages:
            return False
        if uuid:
            above = self._messages.get(parent, "")
            if parent and not above and self.draft.turns and line.get("type") in ("user", "assistant"):
                self.draft.looks_back = True
            self._messages[uuid] = above
            if not parent or line.get("type") == "assistant":
                self._note_message(uuid)
        return True

    def hear(self, line: Json, text: str, *, may_rewind: bool) -> Place | None:
        """Gives the draft a prompt, in place of any that followed the same message."""
        if not without_injected(text).strip():
            return self.draft.ask("")
        followed = self._message_before(line) if may_rewind else ""
        self._restore(followed)
        if earlier := self._prompts.get(followed):
            self.draft.rewind(earlier)
        place = self.draft.hear(text, line.get("timestamp"))
        if place and followed:
            self._prompts[followed] = place
            self._followed.setdefault(place.turn, followed)
        if uuid := string(line.get("uuid")):
            self._note_message(uuid)
        return place

    def _message_before(self, line: Json) -> str:
        if parent := string(line.get("parentUuid")):
            return self._messages.get(parent, "")
        # A broken chain has no parent either, so a later prompt must say that it is the first.
        if self.draft.turns and object_in(line.get("turnPosition")).get("turnIndex") != 1:
            return ""
        self.draft.looks_back |= bool(self.draft.turns)
        return f"the start of {line.get('sessionId')}"

    def _note_message(self, uuid: str) -> None:
        self._messages[uuid], self._turn_of_message[uuid] = uuid, len(self.draft.turns) - 1

    def _restore(self, message: str) -> None:
        """A branch that goes on was not rewound: the conversation is open in two windows."""
        while (turn := self._turn_of_message.get(message, -1)) >= 0 and self.draft.turns[turn].is_rewound:
            self.draft.turns[turn].is_rewound = False
            message = self._followed.get(turn, "")
