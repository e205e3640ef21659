"""The page that lists what could be tidied, and its forms."""

from collections.abc import Awaitable, Callable

from starlette.responses import Response

from memport.adapters.formats import structuring
from memport.domain.model.errors import InvalidInput
from memport.entrypoints.client.deleted_files import deleted_files
from memport.entrypoints.commands.tidying import MOST_LISTED, USUALLY_LISTED, AcceptHome, Dismiss, Fix, Tidy
from memport.entrypoints.presenters import findings
from memport.entrypoints.web.explorer.request import ExplorerRequest, View
from memport.entrypoints.web.explorer.told_pages import never_given_list

_NEVER_GIVEN_SHOWN = 5


def _view_of(request: ExplorerRequest) -> dict[str, str]:
    """Which findings are listed. A fix carries that along."""
    return {
        name: value for name in ("part", "limit", "dismissed") if (value := request.field(name) or request.query(name))
    }


async def _page(request: ExplorerRequest, status: int = 200, problem: str | None = None) -> Response:
    client, view, project = request.client(), _view_of(request), request.projects.chosen or None
    # Only the machine's owner may learn of its clones.
    is_owner, data_dir = request.user_name is None, request.memport.settings.data_dir
    deleted = is_owner and await deleted_files(client, data_dir, None, project=project, part=view.get("part"))
    report = await client.send(Tidy, project=project, deleted=deleted or None, **view)
    unknown = {"misplaced": not request.projects.labels, "deleted-file": not (is_owner and request.projects.labels)}
    return request.page(
        "tidy",
        status,
        library=request.library.id,
        report=report,
        limit=structuring.integer(_view_of(request).get("limit", USUALLY_LISTED)),
        most_listed=MOST_LISTED,
        headings={sort: text for sort, text in findings.HEADINGS.items() if not unknown.get(sort)},
        fixes=findings.FIXES,
        can_fix=request.can_write,
        of_dismissed=structuring.boolean(view.get("dismissed", False)),
        never=await never_given_list(request, _NEVER_GIVEN_SHOWN),
        problem=problem,
    )


def _action(act: Callable[[ExplorerRequest], Awaitable[str]]) -> View:
    """`act` returns what the page should say that it did."""

    async def view(request: ExplorerRequest) -> Response:
        request.require_writable()
        try:
            notice = await act(request)
        except InvalidInput as error:
            if error.code == "stale":
                return await _page(request, 409, f"{error} The list below is up to date.")
            return await _page(request, 400, str(error))
        return request.done(notice, request.href("tidy", **_view_of(request)))

    return view


def _finding_of(request: ExplorerRequest) -> dict[str, object]:
    return {"problem": request.field("problem"), "records": request.field("records").split()}


async def _fix(request: ExplorerRequest) -> str:
    done = await request.client().send(Fix, **_finding_of(request), keep=request.field("keep"))
    name = await request.name_of(request.field("keep"))
    return (
        f"{done} {'What stays' if len(request.field('records').split()) > 1 else 'The record'}: {name}"
        if name
        else done
    )


async def _dismiss(request: ExplorerRequest) -> str:
    return await request.client().send(Dismiss, **_finding_of(request), undo=request.field("undo") or None)


async def _accept(request: ExplorerRequest) -> str:
    given = {name: request.field(name) or None for name in ("project", "record", "mark", "part")}
    done = await request.client().send(AcceptHome, **given)
    return findings.moved(sum(done.counts.values()), len(done.renumbered))


VIEWS: dict[str, View] = {"/tidy": _page}
ACTIONS = {"/tidy/fix": _action(_fix), "/tidy/dismiss": _action(_dismiss), "/tidy/accept": _action(_accept)}
