"""Links each ADR of a tree to the one that it supersedes."""

import posixpath
from collections import defaultdict

from attrs import evolve

from memport.adapters.formats.folding import fold, words_of
from memport.adapters.importers.adr.clauses import Reference
from memport.adapters.importers.adr.names import Label, label_of_file, stem_of
from memport.adapters.importers.adr.reader import AdrFile
from memport.adapters.importers.adr.supersession import Claim
from memport.domain.model.errors import quoted


def link(files: list[AdrFile]) -> None:
    finder = _Finder(files)
    noted: set[tuple[str, str]] = set()
    for one in files:
        is_all_held = True
        for line, claim in one.claims:
            for other, problem in _others(finder, one, claim):
                if other:
                    problem = _tie(other, one, True) if claim.is_superseded else _tie(one, other, False)
                if problem and (one.file.name, problem) not in noted:
                    noted.add((one.file.name, problem))
                    one.file.note(line, problem)
                    is_all_held = False
        if not is_all_held:
            one.keep(one.declared_links)


def _others(finder: "_Finder", one: AdrFile, claim: Claim) -> list[tuple[AdrFile | None, str | None]]:
    """The ADRs that a claim names, with a note in place of each that cannot be linked."""
    if not claim.is_certain:
        doubt = "what this says of {} is not plain enough to make a link"
        return [(None, doubt.format(quoted(reference.text))) for reference in claim.others]
    found = [(finder.find(reference, one), reference.text) for reference in claim.others]
    if claim.object and not found:
        found = [(finder.by_words(claim.object, one), claim.object)]
    return [
        (other, None if other else f"no ADR here matches {quoted(text)}, so there is no link") for other, text in found
    ]


def _tie(newer: AdrFile, older: AdrFile, older_says_so: bool) -> str | None:
    """Returns a note, if the link cannot be made."""
    if newer is older:
        return "it names itself as superseded, so there is no link"
    # A rejected ADR replaced nothing.
    if older_says_so or newer.adr.status != "deprecated":
        older.adr = evolve(older.adr, status="superseded")
    if newer.adr.supersedes not in (None, older.adr.id):
        return f"an ADR links to one predecessor, so {older.file.name} is only marked superseded"
    newer.adr = evolve(newer.adr, supersedes=older.adr.id)
    return None


class _Finder:
    """Looks in the referring file's folder first, since two projects in one tree share numbers and names."""

    def __init__(self, files: list[AdrFile]) -> None:
        self._by_path = {fold(one.file.name): one for one in files}
        self._index: dict[tuple[object, ...], list[AdrFile]] = defaultdict(list)
        for one in files:
            keys: set[tuple[object, ...]] = {("stem", fold(stem_of(one.file.name)))}
            keys |= {("words", " ".join(words_of(text))) for text in (one.adr.title, stem_of(one.file.name))}
            if one.label:
                keys |= {("number", one.label.number), ("label", one.label.series, one.label.number)}
            for key in keys:
                self._index[one.folder, *key].append(one)
                self._index[None, *key].append(one)
        numbers = [one.label.number for one in files if one.label]
        self._is_one_sequence = len(numbers) == len(set(numbers))

    def find(self, reference: Reference, source: AdrFile) -> AdrFile | None:
        if reference.file is None:
            return self._by_label(reference.label, source)
        target = reference.file.partition("#")[0].partition("?")[0].rstrip("/")
        path = posixpath.normpath(posixpath.join(posixpath.dirname(fold(source.file.name)), target))
        stem = stem_of(target if target.endswith((".md", ".markdown")) else f"{target}.md")
        if found := self._by_path.get(path) or self._only(source, ("stem", stem), anywhere=True):
            return found
        # A file beside this one may have been renamed. A number in another place is another project's.
        is_beside = "/" not in target.removeprefix("./")
        return self._by_label(reference.label or label_of_file(stem), source) if is_beside else None

    def by_words(self, text: str, source: AdrFile) -> AdrFile | None:
        return self._only(source, ("words", text), anywhere=False)

    def _by_label(self, label: Label | None, source: AdrFile) -> AdrFile | None:
        if label is None:
            return None
        if label.series:
            return self._only(source, ("label", label.series, label.number), anywhere=True)
        own_series = source.label.series if source.label else ""
        return self._only(source, ("label", own_series, label.number), anywhere=False) or self._only(
            source, ("number", label.number), anywhere=self._is_one_sequence
        )

    def _only(self, source: AdrFile, key: tuple[object, ...], *, anywhere: bool) -> AdrFile | None:
        found = self._index.get((source.folder, *key)) or (self._index.get((None, *key)) if anywhere else None) or []
        others = [one for one in found[:3] if one is not source]
        return others[0] if len(others) == 1 else None
