"""Tools for episodes."""

from attrs import frozen

from memport.domain.services.records import episodes
from memport.entrypoints.commands.arguments import (
    Moment,
    Name,
    Text,
    When,
    argument,
    entity_refs,
    first_moment,
    given_except,
    last_moment,
    page_offset,
)
from memport.entrypoints.commands.calls import Call
from memport.entrypoints.commands.registry import ReadingTool, SavingTool
from memport.entrypoints.commands.time_bounds import time_bounds
from memport.entrypoints.presenters import rows
from memport.entrypoints.presenters.replies import Reply, listing


@frozen(kw_only=True)
class SaveEpisode(SavingTool):
    """Record what happened in a piece of work, a meeting or an incident. Then save its lasting facts as
    memories with source_episode_id."""

    tool_name = "save_episode"

    title: Text = argument("")
    content: Text = argument("What happened, and how it ended")
    source: Name = argument("Who recorded it, such as the copilot's name")
    occurred_at: Moment | None = argument("ISO date or time. Default: now", None)
    entity_refs: tuple[Name, ...] = entity_refs()

    async def run(self, call: Call) -> Reply:
        episode = await episodes.save(call.library, given_except(self, "entity_refs"), self.entity_refs)
        return Reply(f"Saved episode {episode.id}")


@frozen(kw_only=True)
class ListEpisodes(ReadingTool):
    """List episodes, newest first, to see what happened lately."""

    tool_name = "list_episodes"

    since: When | None = first_moment()
    until: When | None = last_moment()
    source: Name | None = argument("", None)
    limit: int = argument("", 20, bounds=(1, 200))
    offset: int = page_offset()

    async def run(self, call: Call) -> Reply:
        bounds = time_bounds(call.memport.ports, self.since, self.until)
        found = await episodes.newest(
            call.library,
            since=bounds.since,
            until=bounds.until,
            source=self.source,
            limit=self.limit,
            offset=self.offset,
        )
        return listing(
            [rows.row(one, "id title content source occurred_at author") for one in found],
            call.caller.reply_chars,
            offset=self.offset,
            notes=bounds.notes,
        )
