"""Reads what a status says: one word, a sentence or a whole history."""

import re
from collections import Counter
from contextlib import suppress

from attrs import Factory, frozen

from memport.adapters.formats.dates import WrittenDate, read_date
from memport.adapters.formats.folding import words_of
from memport.adapters.importers.adr import words
from memport.adapters.importers.adr.clauses import AND, ARROW, LINE, Clause, Reference, split_clauses, visible
from memport.adapters.importers.adr.supersession import Claim, find_claims
from memport.domain.model.errors import quoted
from memport.domain.model.records import AdrStatus

# The order in which an ADR passes through them.
_STAGES: tuple[AdrStatus, ...] = ("proposed", "accepted", "deprecated", "superseded")
_LONGEST_PHRASE = 3
_BOLD = re.compile(r"\*\*([^*\n]+)\*\*")


@frozen
class Status:
    # None if the text names none that we know.
    value: AdrStatus | None
    claims: list[Claim] = Factory(list)
    # How it was read, where that was not obvious.
    doubt: str | None = None
    # A template's list of statuses, with none chosen.
    is_choice: bool = False
    accepted_on: WrittenDate | None = None
    # Whether it is a word that any note or task could have.
    is_everyday: bool = False


@frozen
class _Statement:
    """A clause that starts with a status."""

    status: AdrStatus
    phrase: str
    rest: list[str]
    clause: Clause


def read_status(text: str) -> Status:
    text = "\n".join(line for line in visible(text).split("\n") if not is_empty_link(line))
    clauses = split_clauses(text)
    claims = find_claims(clauses)
    statements = _statements(clauses, claims)
    if _is_choice(clauses):
        chosen = {words.STATUSES.get(" ".join(words_of(bold))) for bold in _BOLD.findall(text)} - {None}
        return Status(chosen.pop()) if len(chosen) == 1 else Status(None, is_choice=True)
    dates = _dates(statements, clauses)
    accepted_on = next((date for one, date in zip(statements, dates, strict=True) if one.status == "accepted"), None)
    if any(claim.is_superseded and claim.is_certain and claim.others for claim in claims):
        return Status("superseded", claims, accepted_on=accepted_on)
    if not statements:
        value = _guess(clauses, claims)
        return Status(value, claims, value and f"read the status {quoted(text.strip())} as {value}")
    current = _current(statements, dates)
    # We have no status for a rejected ADR, so that reading is worth a note.
    is_plain = all(one.status == current.status for one in statements) and (
        current.status != "deprecated" or current.phrase == current.status
    )
    doubt = None if is_plain else f"read the status {quoted(text.strip())} as {current.status}"
    return Status(current.status, claims, doubt, accepted_on=accepted_on, is_everyday=current.phrase in words.EVERYDAY)


def is_empty_link(line: str) -> bool:
    """Whether it is a template's line with nothing filled in, such as "Superseded by: N/A"."""
    verb, *rest = words_of(line) or [""]
    has_by = bool(rest) and rest[0] in words.BY
    value = " ".join(rest[has_by:])
    if not (verb in words.SUPERSEDES or (verb in words.SUPERSEDED and (has_by or value))) or re.search(r"\d", line):
        return False
    # With no value, a list may follow on the next lines.
    return value in words.NOTHING or (not value and bool(re.search(r"[:|][*_\s]*+[-–—~/|\[]", line[:200])))


def _statements(clauses: list[Clause], claims: list[Claim]) -> list[_Statement]:
    """The first clause that starts with a status, and those later ones that change it."""
    of_others = {claim.clause for claim in claims if not (claim.is_superseded and claim.is_certain)}
    found: list[_Statement] = []
    follows_statement = False
    for index, clause in enumerate(clauses):
        statement = None if index in of_others else _statement(clause)
        if statement and (not found or _changes_status(statement, follows_statement)):
            found.append(statement)
            follows_statement = True
        elif clause.words not in ([], ["date"]):
            follows_statement = False
    return found


def _statement(clause: Clause) -> _Statement | None:
    own = clause.words
    for start, word in enumerate(own):
        if phrase := _phrase_at(own, start):
            rest = own[start + len(phrase.split()) :]
            # "Superseded by:" with nothing after it, and "Accepted: no".
            if (clause.tokens[-1] == ":" and rest) or (":" in clause.tokens and " ".join(rest) in words.NOTHING):
                return None
            return _Statement(words.STATUSES[phrase], phrase, rest, clause)
        if word not in words.FILLERS:
            break
    return None


def _phrase_at(own: list[str], start: int) -> str | None:
    longest_first = (" ".join(own[start : start + length]) for length in range(_LONGEST_PHRASE, 0, -1))
    return next((phrase for phrase in longest_first if phrase in words.STATUSES), None)


def _changes_status(later: _Statement, follows_statement: bool) -> bool:
    clause = later.clause
    if any(isinstance(token, Reference) and not token.is_bare for token in clause.tokens[:1]):
        return False
    if not follows_statement and clause.opener not in (LINE, ARROW, ".", "|", ";"):
        return False
    is_bare = all(word in words.CIRCUMSTANCES or word in words.FILLERS for word in later.rest)
    if clause.in_brackets:
        return is_bare and clause.words[0] != "was"
    # A second sentence is mostly a remark: "Accepted. Rejected by one reviewer."
    if clause.opener == "." and later.status != "superseded":
        return is_bare or later.rest[0] in ("since", "as")
    return is_bare or clause.opener == ARROW or later.rest[0] in words.CIRCUMSTANCES


def _is_choice(clauses: list[Clause]) -> bool:
    """Whether statuses are listed, in a row or each with its meaning. A history has dates, or says by whom."""
    dated = {one.line for one in clauses if any(isinstance(token, WrittenDate) for token in one.tokens)}
    listed = [found for one in clauses if one.line not in dated and (found := _statement(one))]
    in_a_row = [one for one in listed if one.clause.opener in ("|", AND)]
    explained = {
        one.status
        for one in listed
        if one.clause.opener == LINE and ":" in one.clause.tokens and one.rest and one.rest[0] not in words.BY
    }
    return (len(in_a_row) >= 2 and len({one.status for one in listed}) > 1) or len(explained) > 2


def _dates(statements: list[_Statement], clauses: list[Clause]) -> list[WrittenDate | None]:
    """The date of each statement: in its clause, or else on a line that it has to itself."""

    def date_in(clause: Clause) -> WrittenDate | None:
        return next((token for token in clause.tokens if isinstance(token, WrittenDate)), None)

    by_line = {clause.line: date for clause in reversed(clauses) if (date := date_in(clause))}
    sharing = Counter(one.clause.line for one in statements)
    return [
        date_in(one.clause) or (by_line.get(one.clause.line) if sharing[one.clause.line] == 1 else None)
        for one in statements
    ]


def _current(statements: list[_Statement], dates: list[WrittenDate | None]) -> _Statement:
    """A history can run up or down the page. Its arrows or dates say which, and else the furthest stage counts."""
    if statements[-1].clause.opener == ARROW or {"now", "then", "later"}.intersection(statements[-1].clause.words):
        return statements[-1]
    days = [""] * len(statements)
    with suppress(ValueError):
        days = [read_date(date.year_first() if date else None) for date in dates]
    return max(zip(days, statements, strict=True), key=lambda pair: (pair[0], _STAGES.index(pair[1].status)))[1]


def _guess(clauses: list[Clause], claims: list[Claim]) -> AdrStatus | None:
    """The first status anywhere in the first line, for a text that does not start with one."""
    claimed = {claim.clause: claim for claim in claims}
    for index, clause in enumerate(clauses):
        if clause.line != clauses[0].line:
            break
        # A badge has the status in its address.
        own = clause.words or [
            word for one in clause.tokens if isinstance(one, Reference) for word in words_of(one.text)
        ]
        for start in range(len(own)):
            if not (phrase := _phrase_at(own, start)):
                continue
            status, is_denied = words.STATUSES[phrase], bool(words.NEGATIONS.intersection(own[:start]))
            if status == "superseded" and (is_denied or not (index in claimed and claimed[index].is_superseded)):
                break
            if status == "superseded" and words.PARTLY.intersection(own):
                return "accepted"
            return ("proposed" if status == "accepted" else None) if is_denied else status
    return None
