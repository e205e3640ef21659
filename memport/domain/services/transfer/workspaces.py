"""A renamed library takes its workspace and grants along."""

from attrs import evolve

from memport.domain.model import limits
from memport.domain.model.errors import InvalidInput, quoted
from memport.domain.services.accounts.management import Accounts, Edit, grant_id, workspace_id
from memport.ports import Grant, OneOf, Workspace


async def find(accounts: Accounts, library_id: str) -> Workspace | None:
    return await accounts.get(Workspace, workspace_id(library_id))


async def require_movable(accounts: Accounts, old_id: str, new_id: str) -> None:
    if "," in new_id:
        raise InvalidInput("cannot hold a comma, which separates names in a list of libraries.", field="NEW")
    if len(new_id) > limits.NAME_CHARS:
        raise InvalidInput(f"is over the limit of {limits.NAME_CHARS:,} characters.", field="NEW")
    if await find(accounts, old_id) and await find(accounts, new_id):
        raise InvalidInput(
            f"There is a workspace {quoted(new_id)} already, with members of its own. Choose another name.",
            code="account_exists",
        )


async def move(accounts: Accounts, actor: str, old_id: str, new_id: str) -> None:
    async def work(edit: Edit) -> None:
        await require_movable(accounts, old_id, new_id)
        if old := await find(accounts, old_id):
            new = evolve(old, id=workspace_id(new_id), library_id=new_id)
            grants = await accounts.control.table(Grant).find([OneOf("workspace_id", [old.id])])
            edit.delete += [old.id, *(grant.id for grant in grants), *await accounts.connections_to(old_id)]
            moved = (evolve(grant, id=grant_id(grant.user_id, new), workspace_id=new.id) for grant in grants)
            edit.put += [new, *moved]
            edit.audit.append(("renamed workspace", f"{old_id} to {new_id}"))

    await accounts.edit(actor, work)
