"""What a tool is."""

from typing import Any, ClassVar

from memport.entrypoints.arguments import argument
from memport.entrypoints.calls import Call
from memport.entrypoints.mcp.replies import Reply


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


def hard_delete() -> Any:
    return argument("Delete for good, with earlier versions, instead of archiving", False)
