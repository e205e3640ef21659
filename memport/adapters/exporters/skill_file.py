"""Writes a skill as SKILL.md: the keys that it came with, and in comments what else an import needs."""

from collections.abc import Iterable
from typing import Any

from memport.adapters.formats import markdown, skill_front_matter
from memport.adapters.formats.front_matter import FrontMatter, read_front_matter
from memport.adapters.formats.skill_notes import write_notes
from memport.adapters.importers.globs import triggers_of
from memport.adapters.importers.markdown_file import MarkdownFile, with_plain_spaces
from memport.adapters.importers.reading import Reading
from memport.adapters.importers.skill_file import as_shown
from memport.domain.model import attributes, skill_keys, times
from memport.ports import Skill


def skill_file(skill: Skill, entities: Iterable[str], *, is_export: bool = False) -> str:
    """An export also says who saved it, when and in which project, and has the white space that Markdown loses."""
    lines, written = _front_matter(skill)
    in_file, body = skill_keys.fields_in_file(skill), as_shown("content", skill.content)
    usual_sources = (skill_keys.IMPORTED,) if is_export else (skill_keys.IMPORTED, skill_keys.SAVED)
    notes = {
        "subject": skill.subject,
        "cues": skill.cues,
        **_triggers(skill),
        "entities": sorted(entities),
        "tags": "tags" not in in_file and skill.tags,
        "source": "source" not in in_file and skill.source not in usual_sources and skill.source,
        **(_history(skill, written, body) if is_export else {}),
    }
    if body.lstrip().startswith("---") or with_plain_spaces(body) != body:
        # A file with a note is ours, so an import neither reads on into its body for keys nor mends its spaces.
        notes["body"] = "as written"
    return "\n".join(["---", *lines, *write_notes(notes), "---", "", body, ""])


def _front_matter(skill: Skill) -> tuple[list[str], FrontMatter]:
    lines = [text for _, text in skill_front_matter.entries_of(skill)]
    return lines, read_front_matter(["---", *"\n".join(lines).split("\n"), "---"])


def path_triggers(skill: Skill) -> tuple[str, ...]:
    """Those that an import would make of its `paths`."""
    document = markdown.Document(_front_matter(skill)[1], [])
    return triggers_of(
        MarkdownFile("", document, "", Reading.of_another_tool(skill.created_at)), "", or_whole_folder=False
    )


def _triggers(skill: Skill) -> dict[str, Any]:
    """How they differ from what its `paths` give, so that an edit of those still counts."""
    if not (skill.applies_to or skill_keys.layout_in(attributes.load(skill.attributes))):
        # 1.1.0 made no triggers of them, so none was taken away.
        return {}
    globbed = path_triggers(skill)
    kept = tuple(one for one in globbed if one in skill.applies_to)
    own = skill.applies_to[len(kept) :] if skill.applies_to[: len(kept)] == kept else skill.applies_to
    return {"applies_to": own, "not_for": [one for one in globbed if one not in kept]}


def _history(skill: Skill, written: FrontMatter, body: str) -> dict[str, Any]:
    texts = {field: getattr(skill, field) for field in ("name", "description", "content")}
    exact = {field: text for field, text in texts.items() if text != as_shown(field, text)}
    if skill.content == f"{body}\n":
        # A final line feed is the commonest difference, and no reason to repeat a whole body.
        exact["ending"] = exact.pop("content")[-1]
    keys = skill_keys.keys_of(skill)
    return {
        "created": times.display(skill.created_at),
        "saved-by": skill.author,
        "project": skill.project,
        "attributes": {key: value for key, value in keys.items() if written.fields.get(key) != value},
        "exact": exact,
    }
