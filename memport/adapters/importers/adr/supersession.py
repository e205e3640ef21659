"""Finds where a text says that its ADR supersedes others, or is superseded."""

from collections.abc import Iterator
from itertools import pairwise, takewhile

from attrs import frozen

from memport.adapters.formats.dates import WrittenDate
from memport.adapters.importers.adr import words
from memport.adapters.importers.adr.clauses import AND, LINE, Clause, Reference, Token
from memport.adapters.importers.adr.names import Label

_LEADING = words.FILLERS | words.STATUSES.keys() | words.BY | {":"}
_AFTER_A_NUMBER = words.AND | words.UP_TO | {":", "on"}
_OWN_SENTENCE = ("is", "was", "stays", "remains", "still", "has")
_LIMITS = words.PARTLY | {"if", "once", "when"}
_LONGEST_RANGE = 50


@frozen
class Claim:
    # The index of the clause that makes it.
    clause: int
    is_superseded: bool
    others: list[Reference]
    # False if it is denied, partial, yet to come or said of something else.
    is_certain: bool
    # The words after the verb, which may be another ADR's title.
    object: str


def find_claims(clauses: list[Clause]) -> list[Claim]:
    verbs = [
        (index, position)
        for index, clause in enumerate(clauses)
        if (position := next((at for at, token in enumerate(clause.tokens) if token in words.VERBS), None)) is not None
    ]
    return [
        _claim(clauses[index:end], index, position)
        for (index, position), (end, _) in pairwise([*verbs, (len(clauses), 0)])
    ]


def _claim(clauses: list[Clause], index: int, position: int) -> Claim:
    first = clauses[0]
    before, verb, after = first.tokens[:position], first.tokens[position], first.tokens[position + 1 :]
    # German puts the verb last: "durch ADR-7 ersetzt".
    if not after and (by := next((at for at, token in enumerate(before) if token in words.BY), None)) is not None:
        before, after = before[:by], before[by:]
    # "ADR-2 is superseded by this one" is said from the other side.
    named = _named(before)
    if named and "this" in after and all(_is_aside(token) or isinstance(token, Reference) for token in before):
        return Claim(index, False, named, True, "")
    others = list(_references([Clause(LINE, first.line, after), *clauses[1:]], first))
    if words.BY.intersection(after) and not (verb in words.SUPERSEDES and _starts_with_reference(after)):
        is_superseded = verb in words.SUPERSEDED
    elif verb in words.SUPERSEDES:
        # "Ersetzt" and "remplace" mean either, and "supersedes" only with an object.
        is_superseded = verb in words.SUPERSEDED and all(_is_aside(token) for token in after) and after[-1:] != [":"]
    else:
        # "Accepted (superseded ADR-2)" is in the past tense.
        is_superseded = not (verb in ("superseded", "replaced") and index and after and isinstance(after[0], Reference))
    sentence = list(takewhile(lambda clause: clause.opener not in (LINE, ".", ";", "|"), clauses[1:]))
    remarks = [first, *(clause for clause in sentence[:1] if not _named(clause.tokens))]
    is_limited = any(_LIMITS.intersection(clause.words) for clause in remarks)
    is_certain = not is_limited and all(_is_aside(token) or _is_number(token) for token in before)
    if not others and is_superseded:
        # "Superseded by the event bus, in ADR-7".
        others = _named([*after, *(token for clause in sentence for token in clause.tokens)])[:1]
    elif not others and sentence and sentence[0].opener == "(":
        # "Replaces the cron jobs (ADR-2)".
        others = _named(sentence[0].tokens[:1])
    if not others and not is_certain:
        others = _named(first.tokens)
    said = [token for token in after if isinstance(token, str) and token != ":"]
    return Claim(index, is_superseded, others, is_certain, " ".join(said[bool(said and said[0] in words.BY) :]))


def _named(tokens: list[Token]) -> list[Reference]:
    return [token for token in tokens if isinstance(token, Reference) and not token.is_bare]


def _is_aside(token: Token) -> bool:
    return isinstance(token, WrittenDate) or token in _LEADING


def _is_number(token: Token) -> bool:
    return isinstance(token, Reference) and token.is_bare


def _starts_with_reference(tokens: list[Token]) -> bool:
    return isinstance(next((token for token in tokens if token in words.BY or not _is_aside(token)), None), Reference)


def _references(clauses: list[Clause], first: Clause) -> Iterator[Reference]:
    """The references that follow a verb directly, or as a list. Each may have its title after it."""
    found = False
    for index, clause in enumerate(clauses):
        own = list(_leading_references(clause.tokens, is_in_list=found))
        if found and clause.opener not in (",", AND, LINE, ";"):
            # A bracket or a dash holds a title or a remark, and a full stop ends the list.
            if clause.opener in ".|" or (first.in_brackets and not clause.in_brackets):
                return
            continue
        if found and clause.in_brackets and not first.in_brackets:
            continue
        if not own and not all(map(_is_aside, clause.tokens)) and not (found and clause.opener == AND):
            return
        if index and not own and clause.opener == LINE:
            return
        found = found or bool(own)
        yield from own


def _leading_references(tokens: list[Token], *, is_in_list: bool) -> Iterator[Reference]:
    last: Reference | None = None
    for position, token in enumerate(tokens):
        previous, following = tokens[position - 1] if position else None, tokens[position + 1 : position + 2]
        if not isinstance(token, Reference):
            joins = token in words.AND or (last and token in words.UP_TO)
            if not joins and (last or not _is_aside(token) or (is_in_list and token in ("see", "also"))):
                return
            continue
        # "The 2 cron jobs" and "in 2021" name no ADR, and "ADR-2 stays" is a sentence of its own.
        has_word_after = bool(following) and isinstance(following[0], str) and following[0] not in _AFTER_A_NUMBER
        if token.is_bare and previous in ("the", "in", "since", "on", "of", "em", "en"):
            continue
        if has_word_after and (token.is_bare or (is_in_list and following[0] in _OWN_SENTENCE)):
            return
        if last and last.label and token.label and previous in words.UP_TO:
            between = range(last.label.number + 1, token.label.number)[:_LONGEST_RANGE]
            yield from (Reference(str(number), Label(number, token.label.series)) for number in between)
        last = token
        yield token
