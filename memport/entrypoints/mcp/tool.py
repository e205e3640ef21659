"""What a tool is, and what it is given."""

from typing import Any, ClassVar

from attrs import frozen

from memport.domain.model.errors import InvalidInput
from memport.domain.services.library import Library
from memport.entrypoints.arguments import argument
from memport.entrypoints.bootstrap import Memport
from memport.entrypoints.mcp.replies import Reply


@frozen(kw_only=True)
class Caller:
    """One connection, after its headers and grants have been checked."""

    library_id: str | None
    also_library_ids: tuple[str, ...] = ()
    read_only: bool = False
    author: str | None = None
    apps: bool = False
    # The most that the client shows of a reply.
    reply_chars: int | None = None
    # Set when callers may reach no file of the server: the address from which they download instead.
    remote_url: str | None = None


@frozen
class Call:
    memport: Memport
    caller: Caller

    @property
    def library(self) -> Library:
        if self.caller.library_id is None:
            raise InvalidInput(
                "The library-id header is missing. Add it to this server's entry in the client's settings."
            )
        return self.memport.libraries.open(self.caller.library_id, self.caller.author)

    @property
    def libraries(self) -> list[Library]:
        """The caller's own library, then those of `also-libraries`."""
        return [self.library, *map(self.memport.libraries.open, self.caller.also_library_ids)]


class Tool:
    """A subclass's docstring is the tool's description, and its attrs fields are the arguments."""

    tool_name: ClassVar[str]
    reads_only: ClassVar[bool] = False
    destructive: ClassVar[bool] = False
    # Whether the results page can show its reply.
    rendered: ClassVar[bool] = False

    async def run(self, call: Call) -> Reply:
        raise NotImplementedError


class ReadingTool(Tool):
    reads_only = True
    rendered = True


class RecordTool(ReadingTool):
    """Its reply is one record, which comes in pages if it is long."""

    page: int | None


def page_number() -> Any:
    return argument("Of a long record", None, bounds=(1, 100_000))


def entity_refs(default: Any = ()) -> Any:
    return argument("Names of the people, projects and tools that it is about. New names become entities", default)


def page_offset() -> Any:
    return argument("Results to skip", 0, bounds=(0, 100_000))


def hard_delete() -> Any:
    return argument("Delete for good, with earlier versions, instead of archiving", False)
