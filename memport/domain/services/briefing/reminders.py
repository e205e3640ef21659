"""When the person corrects the copilot or sets a rule, the copilot is asked to save it. No model of ours does."""

from attrs import frozen

from memport.domain.model.passages import is_one_passage
from memport.domain.services.briefing.lasting import reads_as_lasting
from memport.domain.services.briefing.unasked import fit_to_give
from memport.domain.services.library.library import Library
from memport.domain.services.search.recall import Recalled
from memport.domain.services.search.replaceable import replaceable
from memport.ports import Memory


@frozen
class Reminder:
    # The memory that a save of the prompt would name first as one that it may replace.
    rival: Recalled | None = None


async def reminder(library: Library, prompt: str) -> Reminder | None:
    if not reads_as_lasting(prompt):
        return None
    if not (is_one_passage(prompt) and await library.exists()):
        return Reminder()
    now = library.ports.clock.now()
    draft = Memory(id="", created_at=now, updated_at=now, project=library.scope.home, content=prompt)
    (vector,) = await library.ports.embedder.embed_passages([prompt])
    others = [one.memory for one in await replaceable(library, draft, {prompt: vector}, now)]
    fit = await fit_to_give([library], [Recalled(library.id, one, one.content) for one in others[:1]])
    return Reminder(*fit)
