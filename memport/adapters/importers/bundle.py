"""Reads a bundle of format 1, ours or mem-port's."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from attrs import evolve

from memport.adapters.formats import strict, structuring
from memport.adapters.formats.bundle_rows import FORMAT_VERSION, SECTIONS, loosened, read_row
from memport.adapters.formats.dates import read_date
from memport.adapters.importers.reading import Reading
from memport.adapters.system.counting import counted
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.model.names import digest
from memport.domain.model.projects import Checkout, stored_name, typed_name
from memport.domain.model.snapshot import Origin, Snapshot
from memport.ports import RECORD_TYPES, Embedding, Episode, Mention, Record, Relation, Skill, codec

# Those that the first bundles had.
_REQUIRED_SECTIONS = ("entities", "episodes", "memories", "edges")


def read_bundle(document: Mapping[str, Any], now: str) -> Reading:
    """Reads a bundle's members. Values may be unparsed, so that a large file is parsed one record at a time."""
    reader = _Reader(loosened(document), now)
    try:
        return reader.read()
    except (ValueError, RecursionError) as error:
        problem = "nests too deeply" if isinstance(error, RecursionError) else error
        raise InvalidInput(f"The bundle's {reader.place} is broken: {problem}. Nothing was imported.") from None


def _parsed(value: Any) -> Any:
    return codec.from_json(value) if isinstance(value, codec.Unparsed) else value


def _checkout(fields: Any) -> Checkout:
    try:
        name, made_at, *rest = fields
        checkout = Checkout.from_json(name, made_at, *rest) if made_at else Checkout(typed_name(name))
        if stored_name(checkout.project):
            return checkout
    except (InvalidInput, TypeError, AttributeError, KeyError):
        pass
    raise ValueError("each must be a project's checkout, as memport's own clients send it")


def _as_stored(episode: dict[str, Any]) -> list[dict[str, Any]]:
    """A conversation's turns. If its text was edited in the bundle they no longer hold, and that text counts."""
    is_as_written = digest(f"{episode.get('title')}\n{episode.get('content')}") == episode.get("contenthash")
    rows = episode.get("turns")
    return list(map(loosened, rows)) if is_as_written and isinstance(rows, list) and rows else [episode]


class _Reader:
    def __init__(self, document: dict[str, Any], now: str) -> None:
        self._document = document
        self._snapshot = Snapshot("", now)
        self._records: dict[str, Record] = {}
        self._notes: list[str] = []
        self.place = "top level"

    def read(self) -> Reading:
        self._check_version()
        self._snapshot.library_id = str(self._value("sourceLibraryId") or "")
        self._snapshot.taken_at = read_date(self._value("exportedAt") or self._snapshot.taken_at)
        last_adr_number = self._value("lastAdrNumber")
        self._snapshot.last_adr_number = structuring.integer(last_adr_number or 0)
        self._snapshot.entities_match_by_name = self._value("entitiesMatchByName") is True
        self._snapshot.folder = structuring.text(self._value("sourceFolder") or "") or None
        self._snapshot.tracks_source = self._value("tracksSource") is True
        if (origin := self._value("sourceOrigin")) is not None:
            if isinstance(origin, dict) and "project" in origin:
                raise InvalidInput("This client is older than the daemon. Upgrade memport on its machine.")
            self._snapshot.origin = strict.structure(origin, Origin)
        self._snapshot.checkouts = tuple(
            map(_checkout, strict.structure(self._value("sourceCheckouts") or [], list[Any]))
        )
        for other in strict.structure(self._value("otherParts") or [], list[Any]):
            self._snapshot.others += _Reader(loosened(other), self._snapshot.taken_at).read().snapshot.parts
        model = str(loosened(self._value("embeddingProvider") or {}).get("id"))
        parts = {"": self._document, "history.": loosened(self._value("history") or {})}
        for prefix, part in parts.items():
            for kind, section in SECTIONS.items():
                for row in self._rows(part, prefix, section):
                    for own in _as_stored(row) if kind == Episode.kind else [row]:
                        self._read_record(kind, own, model)
        self._check_links()
        if last_adr_number is None:
            self._tie_skill_versions()
        for prefix, part in parts.items():
            for row in self._rows(part, prefix, "edges"):
                self._read_edge(row)
        self._snapshot.records = list(self._records.values())
        return Reading(self._snapshot, self._notes)

    def _value(self, key: str) -> Any:
        self.place = key
        return _parsed(self._document.get(key.lower()))

    def _check_version(self) -> None:
        version = self._value("formatVersion")
        if version is None:
            raise InvalidInput("This is not a memport bundle: it has no formatVersion.")
        if structuring.integer(version) != FORMAT_VERSION:
            raise InvalidInput(
                f"The bundle's formatVersion is {version}, and this memport reads {FORMAT_VERSION}. Upgrade memport."
            )

    def _rows(self, part: dict[str, Any], prefix: str, section: str) -> Iterator[dict[str, Any]]:
        self.place = prefix + section
        rows = part.get(section)
        if isinstance(rows, codec.Unparsed):
            rows = codec.objects_of(rows)
        if rows is None and (prefix or section not in _REQUIRED_SECTIONS):
            return
        if not isinstance(rows, list):
            raise ValueError("it must be a list")
        for position, raw in enumerate(counted(f"Reading {section}", rows)):
            self.place = f"{prefix}{section}[{position}]"
            row = loosened(_parsed(raw))
            self.place += f" ({quoted(row['ref'])})" if "ref" in row else ""
            yield row

    def _read_record(self, kind: str, row: dict[str, Any], model: str) -> None:
        record = read_row(RECORD_TYPES[kind], row, self._snapshot.taken_at)
        if record.id in self._records:
            raise ValueError("another record has the same ref")
        self._records[record.id] = record
        try:
            with np.errstate(all="ignore"):
                vector = np.array(row.get("embedding", ()), dtype=np.float32)
        except (ValueError, TypeError, OverflowError):
            return
        # A record whose vector is of no use is embedded on import.
        if vector.ndim == 1 and np.isfinite(vector).all() and vector.any():
            self._snapshot.embeddings[record.id] = Embedding(model, vector[np.newaxis])

    def _check_links(self) -> None:
        """Drops and reports links to records that the bundle lacks, which mem-port can leave."""
        for record in list(self._records.values()):
            for field, kind in record.all_links().items():
                if (link := getattr(record, field)) is None:
                    continue
                target = self._records.get(link)
                fits = target and target.kind == kind and target.id != record.id
                fits = fits and not (target and field == record.whole_field and target.owner_id)
                if field == "version_of" and not (fits and target and target.version_of is None and record.archived):
                    self.place = f"record {quoted(record.id)}"
                    raise ValueError("a version must be archived, and its versionOfRef must name a current record")
                if not fits:
                    self._notes.append(
                        f"{quoted(record.id)}: dropped its link to {quoted(link)}, which is not in the bundle"
                    )
                    self._records[record.id] = evolve(self._records[record.id], **{field: None})  # type: ignore[arg-type]

    def _tie_skill_versions(self) -> None:
        """Makes an archived skill a version of the active one of its name, which mem-port leaves implied."""
        skills = [record for record in self._records.values() if isinstance(record, Skill)]
        active = {(skill.name, skill.project): skill.id for skill in skills if not skill.archived}
        current = {skill.version_of for skill in skills}
        for skill in skills:
            holder = active.get((skill.name, skill.project))
            if skill.archived and holder and not skill.version_of and skill.id not in current:
                self._records[skill.id] = evolve(skill, version_of=holder)

    def _read_edge(self, row: dict[str, Any]) -> None:
        edge_type = str(row.get("type")).strip().lower()
        if edge_type == "mentions":
            self._snapshot.mentions.append(Mention(self._end(row, "fromRef", entity=False), self._end(row, "toRef")))
        elif edge_type == Relation.kind:
            self._end(row, "fromRef"), self._end(row, "toRef")
            self._snapshot.relations.append(read_row(Relation, {"ref": ""} | row, self._snapshot.taken_at))
        else:
            raise ValueError("type must be mentions or relates_to")

    def _end(self, row: dict[str, Any], key: str, *, entity: bool = True) -> str:
        ref = row.get(key.lower())
        record = self._records.get(ref) if isinstance(ref, str) else None
        if record is None or (record.kind == "entity") != entity:
            wanted = "an entity" if entity else "a memory, episode, skill or ADR"
            raise ValueError(f"{key} {quoted(ref)} does not name {wanted} in the bundle")
        return record.id
