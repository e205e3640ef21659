"""Time words. It is Friday 25 December 2026, 15:00 in Paris."""

from random import Random
from zoneinfo import ZoneInfo

import pytest

from memport.domain.model import times
from memport.domain.model.time_words import periods

NOW, PARIS = times.parse("2026-12-25T14:00:00Z"), ZoneInfo("Europe/Paris")

READINGS = {
    "today": "2026-12-25",
    "this morning": "2026-12-25 00:00 to 2026-12-25 12:00",
    "Yesterday": "2026-12-24",
    "last night": "2026-12-24 18:00 to 2026-12-25 06:00",
    "the day before yesterday": "2026-12-23",
    "last Tuesday": "2026-12-22",
    "last Friday": "2026-12-18",
    "on Friday": "2026-12-18",
    "on Monday evening": "2026-12-21 18:00 to 2026-12-22 00:00",
    "this Friday": "2026-12-25",
    "this Sunday": "2026-12-27",
    "on Tuesday last week": "2026-12-15",
    "nine days ago": "2026-12-16",
    "twenty-one days ago": "2026-12-04",
    "a couple of days ago": "2026-12-22 to 2026-12-23",
    "a few days ago": "2026-12-20 to 2026-12-23",
    "two or three days ago": "2026-12-22 to 2026-12-23",
    "2 weeks ago": "2026-12-08 to 2026-12-14",
    "a month ago": "2026-11-01 to 2026-11-30",
    "three years ago": "2023-01-01 to 2023-12-31",
    "an hour ago": "2026-12-25 13:30 to 2026-12-25 14:30",
    "last week": "2026-12-14 to 2026-12-20",
    "the week before last": "2026-12-07 to 2026-12-13",
    "this month": "2026-12-01 to 2026-12-31",
    "last year": "2025-01-01 to 2025-12-31",
    "last quarter": "2026-07-01 to 2026-09-30",
    "last weekend": "2026-12-19 to 2026-12-20",
    "in the past week": "2026-12-18 to 2026-12-25",
    "in the last 10 days": "2026-12-15 to 2026-12-25",
    "the last 24 hours": "2026-12-24 15:00 to 2026-12-25 15:00",
    "in March": "2026-03-01 to 2026-03-31",
    "in may": "2026-05-01 to 2026-05-31",
    "in December": "2026-12-01 to 2026-12-31",
    "last December": "2025-12-01 to 2025-12-31",
    "March 2024": "2024-03-01 to 2024-03-31",
    "in March last year": "2025-03-01 to 2025-03-31",
    "in early March": "2026-03-01 to 2026-03-10",
    "mid-March": "2026-03-11 to 2026-03-20",
    "late February 2024": "2024-02-21 to 2024-02-29",
    "the end of last month": "2026-11-21 to 2026-11-30",
    "the first week of May 2023": "2023-05-01 to 2023-05-07",
    "in the last week of May 2023": "2023-05-25 to 2023-05-31",
    "in 2023": "2023-01-01 to 2023-12-31",
    "Q2 2025": "2025-04-01 to 2025-06-30",
    "summer 2022": "2022-06-01 to 2022-08-31",
    "last winter": "2025-12-01 to 2026-02-28",
    "on 3 May 2026": "2026-05-03",
    "3 May, 2026": "2026-05-03",
    "May 3rd": "2026-05-03",
    "on Sunday, May 3, 2026": "2026-05-03",
    "the 31st of December": "2025-12-31",
    "on 29 February": "2024-02-29",
    "since March": "2026-03-01 to 2026-12-25",
    "after Tuesday": "2026-12-23 to 2026-12-25",
    "before 3 May": "up to 2026-05-02",
    "the week before 9 June 2023": "2023-06-02 to 2023-06-08",
    "between March and May 2024": "2024-03-01 to 2024-05-31",
    "between November 2024 and February": "2024-11-01 to 2025-02-28",
    "between 20 December and 31 December": "2026-12-20 to 2026-12-31",
    "between 3 and 5 May": "2026-05-03 to 2026-05-05",
    "from Monday to Wednesday": "2026-12-21 to 2026-12-23",
}

NO_TIMES = """
    may I deploy | in June's branch
    march the ants | Sunday roast recipe | we deploy on Fridays | every Tuesday | every week on Tuesday
    this may break | version 3 may fail | v2026.5.3 | Python 3.11 | port 2022 | listens on 2022 | ERR_2026
    the last commit | logs/2026-05-03/app.log | backup-2026-05-03 | 2026-05-03.md | API version 2023-06-01
    date.today() | my last day | my last week at work | the last Friday of the month | the last week of the project
    next Tuesday | next March | in 2000 ms | in 2048 | ports between 2000 and 2020 | this Spring Boot app
    a message from April | on 31 February 2026 | 2026-02-30 | on 45 May | 99999999999 days ago | 9999 years ago
    1,000 days ago | 1.5 years ago | half a year ago | between 2025 and 2021 | tokens last 30 days | the last 3 commits
"""


def test_words_are_read_in_a_query_and_as_an_argument():
    for words, reading in READINGS.items():
        found = periods.find(f"What did we decide {words}?", NOW, PARIS)
        assert found and found.note == f'"{words}" was read as {reading} (Europe/Paris).', words
        assert periods.read(words, NOW, PARIS) == found


def test_other_senses_and_impossible_dates_are_no_times():
    texts = [text.strip() for line in NO_TIMES.strip().splitlines() for text in line.split("|")]
    assert [text for text in texts if periods.find(text, NOW, PARIS)] == []


def test_an_argument_needs_no_preposition_and_holds_nothing_else():
    assert periods.read(" march ", NOW, PARIS).reading == "2026-03-01 to 2026-03-31 (Europe/Paris)"
    assert periods.read("Tuesday", NOW, PARIS).reading == "2026-12-22 (Europe/Paris)"
    assert periods.read("now", NOW, PARIS).until == NOW
    assert periods.read("not yesterday", NOW, PARIS) is None


def test_the_last_of_several_counts_and_an_iso_date_is_in_utc():
    found = periods.find("Today is a holiday. What broke on 2026-05-03?", NOW, PARIS)
    assert (found.since, found.reading) == (times.parse("2026-05-03"), "2026-05-03 (UTC)")


@pytest.mark.parametrize(
    ("zone", "now", "since", "last_second"),
    [
        ("Europe/Paris", "2026-03-29T22:30Z", "2026-03-28T23:00Z", "2026-03-29T21:59:59"),
        ("Europe/Paris", "2026-10-26T12:00Z", "2026-10-24T22:00Z", "2026-10-25T22:59:59"),
        # The clocks skip midnight.
        ("America/Santiago", "2024-09-09T12:00Z", "2024-09-08T04:00Z", "2024-09-09T02:59:59"),
    ],
)
def test_a_day_on_which_the_clocks_change_is_whole(zone, now, since, last_second):
    found = periods.find("yesterday", times.parse(now), ZoneInfo(zone))
    assert (found.since, found.until) == (times.parse(since), f"{last_second}.999999999Z")


def test_any_jumble_of_time_words_gives_a_sound_period_or_none():
    random, words = Random(1), [*" ".join(READINGS).split(), "0", "9999", "1900", "İ", "\ud800", "-", "\n"]
    for _ in range(1_500):
        text = " ".join(random.choices(words, k=random.randint(1, 7)))
        for found in filter(None, (periods.find(text, NOW, PARIS), periods.read(text, NOW, PARIS))):
            assert times.parse(found.since) == found.since <= found.until == times.parse(found.until), text
