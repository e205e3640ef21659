"""Finds the person's words in the result of one of Claude Code's tools: an answer to a question, or a refusal."""

import re

from memport.adapters.importers.chats.conversation import Remark
from memport.adapters.importers.chats.loose_json import Json, object_in, string, text_in

# On the first line, since a failed command may print anything.
_REFUSAL = re.compile(
    r"(?:Error: )?(?:The user|User|Permission)\b[^\n]{0,400}?(?:user said:|following reason for the rejection:)\s*"
)
_AFTER_REFUSAL = "\n\nNote: The user's next message may contain"
_STOCK_REFUSALS = ("The user ", "User ", "Permission ", "Denied by", "[Request interrupted")
# Claude Code writes this as the person's when they choose to talk about its questions, with any answers so far.
_CLARIFYING = ("The user wants to clarify these questions", "The user has indicated they have provided enough")
_ANSWER_SO_FAR = re.compile(
    r'^- "(.*)"\n +(?:Answer: (.*)|\(No answer provided\))(?:\n +User notes: (.*))?', re.MULTILINE
)
_ANSWERED = ("User has answered your question", "Your questions have been answered", "The user answered")


def remarks_in(result: Json, line: Json, tool: str) -> list[Remark]:
    """`tool` is empty if the call was not seen."""
    if result.get("is_error"):
        return _refusal(text_in(result.get("content")), line)
    if tool not in ("AskUserQuestion", ""):
        return []
    details = object_in(line.get("toolUseResult"))
    if answers := object_in(details.get("answers")):
        notes = object_in(details.get("annotations"))
        return [
            _answer(question, answer, object_in(notes.get(question)).get("notes"))
            for question, answer in answers.items()
        ]
    text = text_in(result.get("content"))
    return _answers_in(text) if text.startswith(_ANSWERED) else []


def _answers_in(text: str) -> list[Remark]:
    """From what the model was told: `…: "question"="answer", "question"="answer". …`"""
    first, *pieces = text.split('"="')
    question, remarks = first.partition('"')[2], []
    for position, piece in enumerate(pieces, 1):
        answer, _, following = piece.rpartition('", "' if position < len(pieces) else '"')
        remarks.append(Remark(answer, question))
        question = following
    return remarks


def _refusal(text: str, line: Json) -> list[Remark]:
    if found := _REFUSAL.match(text):
        text = text[found.end() :]
    # An editor passes the words on bare.
    elif not line.get("holdsPersonsWords") or text.startswith(_STOCK_REFUSALS):
        return []
    words = text.partition(_AFTER_REFUSAL)[0]
    if words.startswith(_CLARIFYING):
        return [_answer(*found) for found in _ANSWER_SO_FAR.findall(words)]
    return [Remark(words)]


def _answer(question: str, chosen: object, notes: object = None) -> Remark:
    choices = ", ".join(map(string, chosen if isinstance(chosen, list) else [chosen]))
    return Remark("\n".join(filter(None, (choices, string(notes)))), question)
