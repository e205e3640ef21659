"""What the results page shows, made from the same data as a reply's text."""

import json
from typing import Any

from memport.domain.model.records import kind_of
from memport.entrypoints.presenters import prose
from memport.entrypoints.presenters.rows import Row

_LISTS = {
    "recall": ("Recalled", "Nothing matches."),
    "search_memory": ("Memories", "No memories match."),
    "list_episodes": ("Episodes", "No episodes yet."),
    "search_skills": ("Skills", "No skills match."),
    "list_skills": ("Skills", "No skills yet."),
    "search_adrs": ("Decisions", "No decisions match."),
    "list_adrs": ("Decisions", "No decisions yet."),
}
_DATES = ("episode_date", "date", "occurred_at", "decided_at", "created_at")
_LABELS = ("kind", "memory_type", "entity_type", "status", "source", "author", "library")
_IN_HEADING = ("id", "number", "adr", "title", "name", "project", *_LABELS)


def view(tool: str, data: Any) -> Row:
    if isinstance(data, list):
        heading, empty = _LISTS.get(tool, _LISTS["recall"])
        # Lean rows leave their kind to their id.
        data = [{"kind": kind_of(row["id"])} | row for row in data] if tool == "recall" else data
        return {"kind": "list", "tool": tool, "heading": heading, "empty": empty, "items": [_card(row) for row in data]}
    rendered = prose.of_fields(data, kind_of(data["id"]), lambda number, _: f"adr:{number}")
    sections = [
        {"label": key.replace("_", " ").capitalize().replace("adrs", "ADRs"), "value": _plain(value)}
        | ({"markdown": rendered[key]} if key in rendered else {})
        for key, value in data.items()
        if (key not in _IN_HEADING and value not in (None, False, "", [], {})) or (key == "importance")
    ]
    title = _title(data) or str(data.get("relation_type") or kind_of(data["id"])).capitalize()
    return {
        "kind": "detail",
        "tool": tool,
        "key": data["id"],
        "title": title,
        "subtitle": _meta(data, ()),
        "sections": sections,
    }


def _title(row: Row) -> str:
    return " ".join(row[key] for key in ("adr", "title", "name") if key in row)


def _card(row: Row) -> Row:
    body = next((row[key] for key in ("excerpt", "decision", "description", "content") if key in row), "")
    title = _title(row)
    body = prose.excerpt(body) if title and not title.endswith(body) else body
    return {"title": title or body, "subtitle": body if title and body != title else "", "meta": _meta(row, _DATES)}


def _meta(row: Row, dates: tuple[str, ...]) -> str:
    parts = [row[key] for key in _LABELS if row.get(key)]
    parts += [f"project {row['project']}"] if row.get("project") and kind_of(row["id"]) != "entity" else []
    if dates:
        parts += [f"on {row['subject']}"] if "subject" in row else []
        parts += [f"for “{row['query']}”"] if row.get("query") else []
        parts += [f"#{tag}" for tag in row.get("tags", ())]
        parts += [row[key][:10] for key in dates if key in row][:1]
        parts += [f"score {row['score']:.2f}"] if "score" in row else []
    return " · ".join(parts)


def _plain(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(f"• {_plain(item)}" for item in value)
    if isinstance(value, dict) and "relation_id" in value:
        ends = [_title(value[end]) for end in ("from", "to") if end in value]
        return f" {value['relation_type']} ".join(ends) if ends else f"{value['name']} ({value['relation_type']})"
    if (
        isinstance(value, dict)
        and isinstance(value.get("id"), str)
        and all(isinstance(value.get(key, ""), str) for key in ("adr", "title", "name"))
    ):
        return _title(value) or str(value.get("content", value.get("excerpt", value["id"])))
    if isinstance(value, dict):
        return "\n".join(
            f"{key}: {item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)}"
            for key, item in value.items()
        )
    return "yes" if value is True else str(value)
