"""Reads LoCoMo (Maharana, Lee, Tulyakov, Bansal, Barbieri and Fang, 2024; CC BY-NC 4.0) from a given path."""

import json
import re
from datetime import datetime
from pathlib import Path

from attrs import frozen


@frozen
class Conversation:
    name: str
    # For each session, its turns' texts by turn id.
    sessions: list[dict[str, str]]
    # When each session took place.
    dates: list[str]
    # Questions of categories 1 to 4, with the ids of their evidence turns.
    questions: list[tuple[str, set[str]]]


def read(path):
    conversations = []
    for sample in json.loads(Path(path).read_text("utf-8")):
        sessions = [
            {turn["dia_id"]: f"{turn['speaker']}: {turn['text']}" for turn in turns}
            for key, turns in sample["conversation"].items()
            if re.fullmatch(r"session_\d+", key)
        ]
        dates = [
            datetime.strptime(
                f"{sample['conversation'][f'{key}_date_time']} +0000", "%I:%M %p on %d %B, %Y %z"
            ).isoformat()
            for key in sample["conversation"]
            if re.fullmatch(r"session_\d+", key)
        ]
        known = {turn for session in sessions for turn in session}
        asked = [
            (qa["question"], known.intersection(re.findall(r"D\d+:\d+", " ".join(qa["evidence"]))))
            for qa in sample["qa"]
            if qa["category"] <= 4
        ]
        conversations.append(Conversation(sample["sample_id"], sessions, dates, [one for one in asked if one[1]]))
    return conversations
