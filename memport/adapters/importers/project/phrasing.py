"""What a statement's wording shows: an order or a description, and how emphatic. The words are English."""

import re

from memport.adapters.formats import includes
from memport.adapters.formats.folding import phrases, words_of
from memport.domain.model.records import MemoryType

_VERBS = phrases(
    "add, adhere, aim, annotate, apply, ask, assert, assume, avoid, be, break, bump, call, catch, check, choose, "
    "cite, clean, commit, condense, configure, confirm, consider, create, declare, default, define, delete, do, "
    "document, edit, employ, enable, ensure, explain, export, extract, favor, favour, find, fix, focus, follow, "
    "format, generate, give, group, handle, implement, import, include, install, keep, leave, let, leverage, limit, "
    "log, look, maintain, make, mark, match, mention, minimize, mock, move, name, open, optimize, organize, pass, "
    "pin, place, prefer, prefix, preserve, prioritize, provide, push, put, raise, read, rebase, refactor, refer, "
    "rely, remember, remove, rename, replace, reply, report, respect, respond, return, reuse, review, run, search, "
    "see, separate, set, show, skip, sort, split, start, stay, stick, stop, store, strive, suggest, take, tell, test, "
    "think, throw, treat, try, update, use, utilize, validate, verify, wait, wrap, write"
)
_FLAGS = re.IGNORECASE
_MODAL = re.compile(
    r"\b(?:never|always|must|should(?:n['’]t)?|shall|do not|don['’]t|avoid|prefers?|please|ensure|make sure|forbidden"
    r"|prohibited|mandatory|not allowed|(?:is|are) required|you (?:are|need|may))\b",
    _FLAGS,
)
_SHOUTED = re.compile(r"\b(?:NEVER|ALWAYS|MUST|CRITICAL|IMPORTANT|DO NOT|DON['’]T|FORBIDDEN|MANDATORY|REQUIRED)\b")
_FIRM = re.compile(r"\b(?:never|always|must|do not|don['’]t|forbidden)\b", _FLAGS)
_DESCRIBING = re.compile(
    r"\b(?:is|are|was|were|has|have|uses|lives?|contains?|provides|runs|holds|consists|handles|supports|includes"
    r"|defines|detects|exposes|manages|returns|stores)\b"
    r"|^\W{0,4}`[^`\n]+`\W{0,4}[-–—:(]|^\|",
    _FLAGS,
)
_DESCRIPTIVE_TOPIC = re.compile(
    r"\b(?:overview|architecture|structure|layout|stack|about|background|components|modules|packages|directories"
    r"|files|organization|concepts|glossary|features|commands|references?|resources|parameters|examples?)\b",
    _FLAGS,
)
_RULING_TOPIC = re.compile(
    r"\b(?:rules?|conventions?|style|guidelines?|standards?|practices|principles|preferences|requirements|policy)\b",
    _FLAGS,
)
_STEPS = re.compile(
    r"\b(?:steps?|workflow|process|procedure|order|sequence|flow|how to|set ?up|install\w*|releas\w+|deploy\w*|adding"
    r"|creating|getting started|quick ?start)\b|^\W*to\b",
    _FLAGS,
)
_ASIDE = re.compile(
    r"\W{0,6}(?:why|how to apply|reason|rationale|examples?|good|bad|correct|incorrect|wrong|right)\W{0,3}(?::|$)",
    _FLAGS,
)
_CONTINUATION = re.compile(
    r"(?:it|they|otherwise|instead|then|or|that|for example|e\.g"
    r"|this (?:is|will|way|means|ensures|keeps|lets|helps))\b",
    _FLAGS,
)
_FILE_TITLE = re.compile(
    r"\.mdc?\b|\b(?:claude|agents?|gemini|copilot|cursor|codex|instructions|memory)\b"
    r"|^(?:(?:project|repository|development) )?(?:rules|guidelines|guide)$",
    _FLAGS,
)
_BOILERPLATE = re.compile(r"This (?:file|document) (?:provides|contains) (?:guidance|instructions) (?:to|for) [^\n]*")
# All that a sentence needs to send its reader to another file.
_POINTING = phrases(
    "see, read, refer, follow, consult, check, import(/s/ed), include(/s/d), load, use, apply, look, review, please, "
    "also, always, must, should, first, now, carefully, you, we, our, all, any, the, a, an, this, that, these, it, "
    "its, and, or, to, in, at, of, on, from, for, with, as, is, are, be, can, live(/s), found, defined, kept, here, "
    "there, below, above, more, further, full, other, additional, shared, main, general, project(/s), repo(/sitory), "
    "agent(/s), detail(/s), information, instruction(/s), rule(/s), guideline(/s), guidance, convention(/s), context, "
    "file(/s), everything, single, source, truth, canonical, s"
)
_SEE = re.compile(r"\W*(?:(?:please|also|for [^,.@]{1,100},?) )*(?:see|refer to|read|consult)\b[^.@]{0,40}@", _FLAGS)
_CONDITION = re.compile(r"\b(?:before|after|when|whenever|if|unless|then|but)\b|[.;] +\w", _FLAGS)
_TEXT_FILE = re.compile(r"\.(?:mdc?|markdown|mdx|txt)$|(?:^|/)[A-Z]{4,}$|rules$|\.MD$")
_WORDS_OF_A_LABEL = 5
_LABEL = re.compile(r"\A[^\n:,]{1,80}[:,]\W{1,4}(?=\w)")
_CODE = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`", re.DOTALL | re.MULTILINE)


def plain(heading: str) -> str:
    return " ".join(re.sub(r"\*\*|^\d{1,3}[.)] ", "", heading).split()).rstrip(":")


def is_file_title(heading: str) -> bool:
    """Whether it only says what file this is, and so tells nothing about a rule."""
    return bool(_FILE_TITLE.search(heading))


def is_filler(text: str) -> bool:
    """Whether it is a copilot's opening sentence, a label of nothing, or only includes other files."""
    if text.endswith(":") and len(text.split()) <= 3:
        return True
    return bool(_BOILERPLATE.fullmatch(text)) or all(word.startswith("@") and "." in word for word in text.split())


def only_refers(text: str) -> bool:
    """Whether it says no more than where other instructions are, as `See @AGENTS.md for details` does."""
    if not any(_TEXT_FILE.search(includes.file_name(one)) for one in includes.references_in(text)):
        return False
    # A reference keeps its full stop, which may end a sentence.
    rest = includes.REFERENCE.sub(lambda found: "@" + "." * found[0].endswith("."), " ".join(text.split()))
    words = words_of(rest)
    if _POINTING.issuperset(words):
        return True
    if _CONDITION.search(rest) or _MODAL.search(rest.lower().replace("please", "")) or "`" in rest:
        return False
    is_label = len(words) <= _WORDS_OF_A_LABEL and all(len(word) < 20 for word in words) and not is_order(rest)
    return is_label or bool(_SEE.match(rest))


def starts_as_order(text: str) -> bool:
    first = re.match(r"[^\w`]*([A-Za-z'’]+)(?: |\*\* )", text)
    return bool(first and (first[1].lower() in (*_VERBS, "no", "only") or _MODAL.fullmatch(first[1])))


def is_order(text: str) -> bool:
    prose = _CODE.sub("`", text)
    starts = [prose, _LABEL.sub("", prose), *re.split(r"[.!;] ", prose)[1:]]
    return bool(_MODAL.search(prose)) or any(map(starts_as_order, starts))


def is_aside(text: str) -> bool:
    """Whether it is labelled as the reason for the statement before it, or as an example."""
    return bool(_ASIDE.match(text))


def continues(text: str) -> bool:
    return is_aside(text) or bool(_CONTINUATION.match(text))


def are_steps(topic: str, items: list[str]) -> bool:
    """Whether a numbered list is a procedure, and not just rules with numbers."""
    has_sequence = any(re.match(r"\W*(?:first|then|next|finally)\b", item, _FLAGS) for item in items)
    return has_sequence or (bool(_STEPS.search(topic)) and not _RULING_TOPIC.search(topic))


def announces_one_whole(lead_in: str) -> bool:
    """Whether the items are alternatives, so that one alone would say something else."""
    return bool(re.search(r"\b(?:one of|either|any of|all of|in (?:this )?order)\b", lead_in, _FLAGS))


def memory_type(headings: tuple[str, ...], lead_in: str, text: str) -> MemoryType:
    """In an instruction file, a statement is a rule unless it reads as a description."""
    topic = " ".join([*headings[-1:], lead_in])
    if is_order(text) or is_order(lead_in) or _RULING_TOPIC.search(topic) or _MODAL.search(topic):
        return "preference"
    is_description = (
        _DESCRIBING.search(text)
        or _DESCRIBING.search(lead_in)
        or text.startswith("```")
        or _DESCRIPTIVE_TOPIC.search(" ".join([*headings, lead_in]))
    )
    return "fact" if is_description else "preference"


def importance(text: str) -> float:
    prose = _CODE.sub("", text)
    return 0.8 if _SHOUTED.search(prose) else 0.7 if _FIRM.search(prose) else 0.5
