"""The panel's pages of workspaces: all of them for an admin, and their own for a member."""

from typing import Any

from attrs import evolve
from starlette.responses import Response

from memport.domain.model.errors import Forbidden, quoted
from memport.domain.services.accounts import directory
from memport.domain.services.accounts.etags import mark, mark_unused
from memport.domain.services.accounts.management import workspace_id
from memport.domain.services.records import overview
from memport.entrypoints.commands.accounts import AddWorkspace, DescribeWorkspace, RemoveWorkspace
from memport.entrypoints.web.admin.forms import form_on, touched
from memport.entrypoints.web.admin.lists import listing
from memport.entrypoints.web.admin.undoing import undone_by
from memport.entrypoints.web.pages.rendering import link
from memport.entrypoints.web.pages.sessions import PanelRequest


async def workspaces_page(request: PanelRequest, status: int = 200, **more: Any) -> Response:
    accounts, is_admin = request.memport.accounts, request.user.is_admin
    seats = {seat.workspace.id: seat for seat in await directory.seats_of(accounts, request.user)}
    visible = await directory.all_workspaces(accounts) if is_admin else [seat.workspace for seat in seats.values()]
    found = listing(request, visible, lambda one: f"{one.library_id} {one.description}")
    rosters = await directory.rosters(accounts, found.rows) if is_admin else []
    return request.page(
        "workspaces",
        status,
        section="workspaces",
        found=found,
        seats=seats,
        rosters={roster.workspace.id: roster for roster in rosters},
        **more,
    )


async def workspace_page(request: PanelRequest, status: int = 200, **more: Any) -> Response:
    accounts, name = (
        request.memport.accounts,
        request.field("workspace") or request.field("name") or request.query("name"),
    )
    wanted = workspace_id(name)
    seat = next((one for one in await directory.seats_of(accounts, request.user) if one.workspace.id == wanted), None)
    if not seat and not request.user.is_admin:
        raise Forbidden("You have no grant on that workspace.")
    workspace = await accounts.workspace(name)
    if request.user.is_admin:
        (roster,) = await directory.rosters(accounts, [workspace])
        granted = {one.user.id for one in roster.with_access}
        others = [one for one in await directory.all_users(accounts) if one.id not in granted and not one.disabled]
        more |= {
            "roster": roster,
            "others": others,
            "found": listing(request, roster.with_access, lambda one: one.user.name),
        }
    counts = seat and await overview.counts(request.memport.libraries.open(workspace.library_id))
    return request.page(
        "workspace", status, section="workspaces", workspace=workspace, seat=seat, counts=counts, **more
    )


@form_on(workspaces_page)
async def add(request: PanelRequest) -> Response:
    name = request.field("name")
    await request.send(
        AddWorkspace, name=name, description=request.field("description").strip(), adopt="adopt" in request.form
    )
    added = await request.memport.accounts.workspace(name)
    undo = undone_by(RemoveWorkspace, "/admin", mark_unused(added), name=name)
    return request.done(f"Added the workspace {quoted(added.library_id)}.", link("/admin/workspace", name=name), undo)


@form_on(workspace_page)
async def describe(request: PanelRequest) -> Response:
    name, address = request.field("name"), link("/admin/workspace", name=request.field("name"))
    old = await request.memport.accounts.workspace(name)
    new = evolve(old, description=touched(request).get("description", old.description).strip())
    if new == old:
        return request.done("Nothing differed, so nothing was saved.", address)
    await request.send(DescribeWorkspace, name=name, description=new.description)
    undo = undone_by(DescribeWorkspace, address, mark(new), name=name, description=old.description)
    return request.done("Saved the description.", address, undo)


@form_on(workspace_page)
async def remove(request: PanelRequest) -> Response:
    await request.send(RemoveWorkspace, name=request.field("name"))
    return request.done(f"Removed the workspace {quoted(request.field('name'))}. Its data stays.", "/admin")
