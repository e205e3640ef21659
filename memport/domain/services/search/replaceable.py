"""Finds the memories that a new one may replace. It only names them: nothing is archived by guess."""

from collections.abc import Mapping, Sequence

import numpy as np
from attrs import frozen

from memport.domain.model.change_words import tells_of_change
from memport.domain.model.names import subject_key
from memport.domain.model.passages import cue_passages, is_one_passage
from memport.domain.services.library.library import Library
from memport.domain.services.search import nearest, scoping, statements, top_rows
from memport.domain.services.search.loading import Loader
from memport.domain.services.search.scoping import Scope
from memport.domain.services.search.statements import Statements
from memport.domain.services.search.weights import WEIGHTS
from memport.domain.services.search.word_scores import Words
from memport.ports import Memory, Vector
from memport.ports.index import Rows

# These are in `CosineScale.likeness`.
NEAR_DUPLICATE = 0.84
SAME_SUBJECT = 0.6
# Less is enough where it stands out from the next nearest. Facts about one project are all somewhat alike.
RELATED, STANDING_OUT = 0.35, 0.12
# And less again if the new text says that something has changed.
_RELATED_TO_A_CHANGE = 0.2
_RELATED_CUES = 0.55
_MOST_GUESSED, _MOST_ON_ITS_SUBJECT, _COMPARED = 3, 10, 8
_COMPARED_CHARS = 2_000


@frozen
class Replaceable:
    memory: Memory
    is_near_duplicate: bool
    is_on_its_subject: bool


async def replaceable(library: Library, new: Memory, vectors: Mapping[str, Vector], now: str) -> list[Replaceable]:
    """Those on its subject, newest first, and then the closest others. `vectors` has its text's and its cues'."""
    if not (scopes := await scoping.scopes({library: {Memory.kind: [[]]}}, now)):
        return []
    (scope,), ports, subject = scopes, library.ports, subject_key(new.subject)
    model, scale = await ports.embedder.model(), await ports.embedder.scale()
    cues = cue_passages(new) or [new.content]
    own = np.array([vectors[text] for text in (new.content, cues[0], cues[-1])])
    rows = _candidates(scope, new, [vectors[text] for text in dict.fromkeys([new.content, cues[0]])])
    others = await Statements.of(scopes, np.zeros(len(rows), np.intp), rows)
    everyone = others.with_one(ports.index.codes(own), subject, has_cues=bool(new.cues))
    likeness = everyone.compare([len(rows)], scale, WEIGHTS)
    texts, have_cues = likeness.texts[0, :-1], likeness.have_cues[0, :-1]
    by_cues = likeness.cues[0, :-1] - max(_RELATED_CUES, statements.usual(likeness.cues)[0, 0] + STANDING_OUT)
    margins = np.where(have_cues, by_cues, texts - _bar(new.content, texts.tolist()))
    guessed = {key: one for key, one in zip(others.keys, margins.tolist(), strict=True) if one >= 0}
    guessed |= {key: 1 for key, one in zip(others.keys, texts, strict=True) if one >= NEAR_DUPLICATE} | guessed
    same = {key for key, is_same in zip(others.keys, likeness.same_subject[0], strict=False) if is_same}
    same.update(statements.newest_on(scope, subject, _MOST_ON_ITS_SUBJECT + 1) if subject else ())
    loader, found = Loader([library]), {}
    await loader.load(keys := [*same, *guessed])
    for key in keys:
        if (both := loader.get(key)) and isinstance(memory := both[0], Memory):
            is_duplicate = bool((scale.likeness(both[1].cosines(own[0])[:1]) >= NEAR_DUPLICATE).any())
            # A long text says many things, so only its like replaces it.
            is_short = is_one_passage(new.content) and is_one_passage(memory.content)
            is_possible = statements.may_share_a_subject(new, memory, model)
            if is_duplicate or (is_possible and (key in same or is_short)):
                found[key] = Replaceable(memory, is_duplicate, is_possible and key in same)
    on_it = sorted((key for key in found if key in same), key=lambda key: (found[key].memory.updated_at, key))
    closest = sorted(found.keys() - same, key=lambda key: (-guessed[key], key))
    return [found[key] for key in (*on_it[::-1][:_MOST_ON_ITS_SUBJECT], *closest[:_MOST_GUESSED])]


def _bar(content: str, likenesses: Sequence[float]) -> float:
    ordered = sorted(likenesses, reverse=True)
    if tells_of_change(content[:_COMPARED_CHARS]):
        # Beside a clear match, the faint ones would be noise.
        return max(_RELATED_TO_A_CHANGE, min(SAME_SUBJECT, ordered[0] - 2 * STANDING_OUT)) if ordered else 1
    background = ordered[2] if len(ordered) > 2 else 0
    return min(SAME_SUBJECT, max(RELATED, background + STANDING_OUT))


def _candidates(scope: Scope, new: Memory, vectors: Sequence[Vector]) -> Rows:
    segment, allowed = scope.segment, scope.allowed.selection.mask()
    if segment.has_vectors:
        ways = [nearest.compared(segment, vector, allowed, _COMPARED) for vector in vectors]
    else:
        # Comparing vectors would mean reading them all at every save.
        text = " ".join([new.subject or "", new.content[:_COMPARED_CHARS]])
        (scores,) = Words([segment]).scores(scope.library.ports.index.analyzer.terms(text))
        ways = [] if scores is None else [top_rows.reaching(segment, scores, allowed, _COMPARED)]
    return np.unique(np.concatenate([np.empty(0, np.intp), *(top_rows.top(segment, *way, _COMPARED) for way in ways)]))
