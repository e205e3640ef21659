"""A skill as SKILL.md, to copy or to download."""

from collections.abc import Sequence

from starlette.responses import Response

from memport.adapters.exporters.skill_file import skill_file
from memport.domain.services.records import skills
from memport.entrypoints.web.explorer.request import ExplorerRequest
from memport.ports import Entity, Skill


def text_of(skill: Skill, entities: Sequence[Entity]) -> str:
    return skill_file(skill, (entity.name for entity in entities))


async def download(request: ExplorerRequest) -> Response:
    found = await skills.by_id(request.library, request.query("id"))
    headers = {
        "content-disposition": 'attachment; filename="SKILL.md"',
        "x-content-type-options": "nosniff",
        "cache-control": "no-store",
    }
    return Response(text_of(found.skill, found.entities), media_type="text/markdown", headers=headers)
