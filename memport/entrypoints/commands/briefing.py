"""Memory that arrives unasked: a briefing, and an offer for a prompt."""

from attrs import evolve

from memport.adapters.importers.chats.episodes import episode_id
from memport.domain.model import limits
from memport.domain.services.briefing import new_tasks
from memport.domain.services.briefing.prompt_matches import OwnConversation, offer
from memport.domain.services.briefing.reasons import reasons
from memport.domain.services.briefing.reminders import reminder
from memport.domain.services.briefing.sections import briefing
from memport.domain.services.library.library import Library
from memport.entrypoints.commands.base.arguments import (
    Moment,
    Name,
    ProjectName,
    Reference,
    Words,
    argument,
    project_to_read,
)
from memport.entrypoints.commands.base.call import Call
from memport.entrypoints.commands.base.command import Command, command, tool
from memport.entrypoints.commands.base.telling import note_answer, told_of
from memport.entrypoints.presenters import briefing_page, offer_page, stored_text
from memport.entrypoints.presenters.results import Context

# Of a client's limit, kept free for notes.
_NOTE_BYTES = 500
_FEWEST_CHARS = 200
_NOTHING = "Nothing is stored for a briefing yet."


def _for_news(call: Call) -> list[Library]:
    return [library.without_files(call.caller.loaded_files) for library in call.libraries]


@tool("get_briefing", writes=False)
class GetBriefing(Command[Context]):
    """Call this first: standing preferences, important facts, open tasks, live decisions, recent episodes, and the
    subjects that recall can tell more about."""

    topic: Words | None = argument("The task at hand, to add what matches it", None)
    max_chars: int = argument("Size budget", 4_000, bounds=(_FEWEST_CHARS, limits.REPLY_CHARS))
    project: ProjectName | None = project_to_read()

    async def run(self, call: Call) -> Context:
        most = self.max_chars // briefing_page.SHORTEST_LINE, self.max_chars // briefing_page.USUAL_SUBJECT
        found = await briefing(_for_news(call), self.topic, *most)
        if found.is_empty:
            note_answer(call, [])
            notes = [one.note for one in await call.missing_libraries()]
            return Context(
                " ".join([_NOTHING, *stored_text.project_line(call.library.scope), *notes]), [], is_empty=True
            )
        most_bytes = max(self.max_chars * 3 // 2, limits.FEWEST_REPLY_CHARS)
        if call.caller.reply_chars:
            most_bytes = min(most_bytes, call.caller.reply_chars - _NOTE_BYTES)
        page = briefing_page.fitted(found, call.library, self.max_chars, most_bytes)
        shown = (one for section in found.sections for thread in section.threads for one in thread)
        listed = told_of(found.subjects.items, page.listed_ids, {}, "subject")
        note_answer(call, [*told_of(shown, page.ids, found.reasons, "newer"), *listed])
        return page


@command("offer", writes=False)
class Offer(Command[Context]):
    prompt: Words = argument("")
    given: tuple[Reference, ...] = argument("The passages that the conversation has had, or whole records' ids", ())
    client: Name = argument("")
    conversation_id: str = argument("", "")
    compacted_at: Moment | None = argument("", None)
    task: str = argument("As the last offer gave it", "")

    async def run(self, call: Call) -> Context:
        own = OwnConversation(episode_id(self.client, self.conversation_id), self.compacted_at)
        libraries = _for_news(call)
        found = await offer(libraries, self.prompt, own)
        analyzer = call.library.ports.index.analyzer
        why = reasons(analyzer, self.prompt, found)
        is_new, task = new_tasks.following(analyzer, self.task, self.prompt)
        can_ask = is_new and any([await library.exists() for library in libraries])
        asking = [offer_page.asking_for_queries(again=bool(self.task))] if can_ask else []
        if not call.caller.read_only and (due := await reminder(libraries[0], self.prompt)):
            asking.append(offer_page.reminding(due))
            found += [due.rival] if due.rival and due.rival.key not in {one.key for one in found} else []
        page = offer_page.fitted(found, self.given, asking, call.library)
        note_answer(call, told_of(found, page.ids, why, "replaceable"))
        return evolve(page, task=task)
