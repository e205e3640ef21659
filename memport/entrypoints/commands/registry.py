"""What a tool is."""

from typing import Any, ClassVar

from attrs import frozen

from memport.entrypoints.commands.arguments import Name, argument, keep_secrets
from memport.entrypoints.commands.calls import Call
from memport.entrypoints.presenters.replies import Reply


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


# Without slots, so that a tool can be a request as well.
@frozen(kw_only=True, slots=False)
class RoutedTool(Tool):
    """It can work in any library of the connection. `routing` picks one, and hands it to `run` as the call's own."""

    # The argument that can hold the id of the record to work on.
    id_argument: ClassVar[str | None] = None

    library: Name | None = argument("One of the connection's other libraries", None, last=True)


@frozen(kw_only=True, slots=False)
class SavingTool(RoutedTool):
    """Its texts pass the gate for secrets."""

    keep_secrets: bool = keep_secrets()


def page_number() -> Any:
    return argument("Of a long record", None, bounds=(1, 100_000))


def hard_delete() -> Any:
    return argument("Delete for good, with earlier versions, instead of archiving", False)
