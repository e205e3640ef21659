import uuid

import pytest
from attrs import evolve, frozen

from contract_tests.harness import Harness
from memport.bootstrap import assemble
from memport.config.settings import Settings
from memport.domain.model.projects import ALL_PROJECTS, Checkout
from memport.domain.model.usage import Listener
from memport.domain.services.usage.conversations import Reader, as_they_are
from tests.support.clock import Clock
from tests.support.commands import send
from tests.support.imports import SHOP
from tests.support.tools import LONG_AGO, Tools


@frozen
class Copilot:
    """Calls as a hook does."""

    memport: object
    project: str | None = SHOP
    conversation: str = "one"
    library: str = "main"

    def caller(self, answer_id=None, **more):
        listener = Listener("codex", self.conversation, "start", answer_id or uuid.uuid4().hex)
        checkout = self.project and Checkout(self.project, LONG_AGO)
        return {"library_id": self.library, "listener": listener, "checkout": checkout} | more

    async def __call__(self, name="get_briefing", /, caller=None, **arguments):
        return await send(self.memport, name, caller or self.caller(), **arguments)

    async def conversations(self, scope=ALL_PROJECTS, limit=10, offset=0, **narrowing):
        library = self.memport.libraries.open(self.library).within(scope)
        return (await Reader(self.memport.usage, library).conversations(limit, offset, **narrowing))[0]

    async def told(self):
        """For each answer of the latest conversation, the oldest first, the reasons by id."""
        answers = [answer for one in (await self.conversations())[:1] for answer in reversed(one.answers)]
        return [{entry.id: entry.reason for entry in answer.entries} for answer in answers]

    async def given(self):
        entries = (await self.conversations())[0].answers[0].entries
        return {one.id: one for one in (await as_they_are(self.memport.libraries.open(self.library), entries)).values()}

    async def last_use(self, record_id):
        return await Reader(self.memport.usage, self.memport.libraries.open(self.library)).last_use(record_id)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def replica(engine, embedder, clock, tmp_path):
    """Makes daemons' services over one store."""
    made = []
    async with engine.provider() as provider:

        def make(**settings):
            own = evolve(Settings.defaults(), data_dir=tmp_path / "data", **settings)
            made.append(assemble(own, provider, embedder, clock=clock))
            return made[-1]

        yield make
        for memport in made:
            await memport.libraries.aclose()


@pytest.fixture
def memport(replica):
    return replica()


@pytest.fixture
def tools(memport):
    return Tools(Harness(memport))


@pytest.fixture
def copilot(memport):
    return Copilot(memport)
