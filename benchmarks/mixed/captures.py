"""Generated conversations, to see whether captures crowd out what was saved. They stand in for real ones.

Each asks about the library's own projects in the words of one of its memories, and concludes with sentences of the real
documents. So they are on the library's subjects, and repeat parts of what was saved.
"""

import random
import re
from datetime import timedelta

from benchmarks.mixed import read
from memport.adapters.importers.chats.conversation import Conversation, Turn

_ASKING = (
    "Can you look into {}?",
    "Fix the bug around {}.",
    "Write tests for {}.",
    "Why does {} behave like this?",
    "Refactor the code for {}, please.",
    "What should we do about {}?",
)
_DONE = (
    "I changed how we handle {}.",
    "The trouble was with {}.",
    "I added a check for {}.",
    "Nothing is wrong with {}.",
)


def _sentences(checkouts):
    folders = [
        checkouts / source["repository"].rpartition("/")[2] / source["adrs"]["folder"]
        for source in read("sources")
        if "adrs" in source
    ]
    text = " ".join(
        " ".join(path.read_text("utf-8").split()) for folder in folders for path in sorted(folder.glob("*.md"))
    )
    return re.findall(r"(?<=\. )[A-Z][\w ,'-]{40,160}\.", text)


def _phrase(dice, memory):
    words = re.findall(r"[\w'-]+", memory)
    start = dice.randrange(max(1, len(words) - 3))
    return " ".join(words[start : start + 4])


def conversations(checkouts, today, count):
    dice, sentences = random.Random(1), _sentences(checkouts)
    memories = [one["content"] for one in read("library")["memories"]]
    for number in range(count):
        moment, turns = f"{today - timedelta(dice.randrange(180))}T10:00:00.000000000Z", []
        for _ in range(dice.choice((1, 1, 2, 3))):
            subject = _phrase(dice, dice.choice(memories))
            answer = " ".join([dice.choice(_DONE).format(subject), *dice.sample(sentences, 2)])
            turns.append(Turn(dice.choice(_ASKING).format(subject), answer))
        yield Conversation(client="codex", id=str(number), started_at=moment, last_at=moment, turns=tuple(turns))
