"""Writes live ADRs and skills as Markdown that imports again."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from memport.adapters.exporters.skill_file import skill_file
from memport.adapters.formats import markdown
from memport.adapters.importers.adr.sections import PROSE, sort_sections
from memport.adapters.importers.markdown_file import PROJECT_KEY
from memport.adapters.secrets.masker import MASKER
from memport.adapters.system.files import atomic_write
from memport.domain.model import attributes, times
from memport.domain.model.names import digest
from memport.domain.model.snapshot import Snapshot
from memport.ports import Adr, Entity, Skill

_ELSEWHERE = "See `exact` in the front matter."


def write_markdown(snapshot: Snapshot, folder: Path) -> str:
    """Writes the ADRs and skills, and returns how many, in words.

    Text that Markdown would not give back unchanged goes in the front matter, under `exact`.
    """
    live = {record.id: record for record in snapshot.records if not record.archived}
    mentioned = defaultdict(list)
    for mention in snapshot.mentions:
        if isinstance(entity := live.get(mention.entity_id), Entity):
            mentioned[mention.record_id].append(entity.name)
    adrs = {key: record for key, record in live.items() if isinstance(record, Adr)}
    skills = [record for record in live.values() if isinstance(record, Skill)]
    folders = _folders({record.project for record in (*adrs.values(), *skills)})
    files = {
        f"{folders[adr.project]}adrs/{adr.number:04}-{_slug(MASKER.cleared(adr).title)}.md": _adr(
            adr, adrs, mentioned[adr.id]
        )
        for adr in adrs.values()
    }
    for skill in skills:
        # The digest keeps apart names that share a slug.
        slug = _slug(MASKER.cleared(skill).name)
        name = slug if slug == skill.name else f"{slug}-{digest(skill.name)[:8]}"
        files[f"{folders[skill.project]}skills/{name}/SKILL.md"] = skill_file(
            skill, mentioned[skill.id], is_export=True
        )
    for name, text in files.items():
        with atomic_write(folder / name) as file:
            file.write(text.encode())
    return f"{len(skills)} skills, {len(adrs)} ADRs"


def _folders(projects: set[str | None]) -> dict[str | None, str]:
    """Several projects get a folder each, since they can share a number or a name."""
    return {
        one: f"projects/{_slug(one.rpartition('/')[2])}-{digest(one)[:8]}/" if one and len(projects) > 1 else ""
        for one in projects
    }


def _slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.lower())[:60].strip("-") or "untitled"


def _common(record: Adr, entities: list[str]) -> dict[str, Any]:
    return {
        "tags": list(record.tags),
        "entities": sorted(entities),
        "subject": record.subject,
        "cues": list(record.cues),
        "applies_to": list(record.applies_to),
        "source": record.source,
        "created": times.display(record.created_at),
        PROJECT_KEY: record.project,
        "saved-by": record.author,
        "attributes": record.attributes if record.attributes != attributes.NONE else None,
    }


def _adr(adr: Adr, adrs: dict[str, Adr], entities: list[str]) -> str:
    texts = {field: text for field in PROSE if (text := getattr(adr, field))}
    title = " ".join(adr.title.replace("\0", "").split()).strip("# ") or "Untitled"

    def body(sections: dict[str, str]) -> str:
        return "\n\n".join(
            [f"# {adr.number}. {title}", *(f"## {field.title()}\n\n{text}" for field, text in sections.items())]
        )

    exact = {} if title == adr.title else {"title": adr.title}
    if "\r" in body(texts) or sort_sections(markdown.parse(body(texts))).texts != texts:
        exact, texts = exact | texts, dict.fromkeys(texts, _ELSEWHERE)
    older = adrs.get(adr.supersedes or "")
    front_matter = {"status": adr.status, "date": times.display(adr.decided_at), "supersedes": older and older.label}
    return markdown.render(front_matter | _common(adr, entities) | {"exact": exact}, body(texts))
