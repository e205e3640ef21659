"""The changes to accounts that the machine's owner asks for by name. Arguments and results are JSON values."""

from typing import Any

from memport.bootstrap import Memport
from memport.domain.services.accounts.invitations import Invitations
from memport.domain.services.accounts.leftovers import records_under

INVITATION_PATH = "/admin/invitation"


def invitation_url(base_url: str, token: str) -> str:
    return f"{base_url}{INVITATION_PATH}?token={token}"


async def apply(memport: Memport, actor: str, method: str, arguments: dict[str, Any]) -> Any:
    accounts, settings = memport.accounts, memport.settings
    match method:
        case "add_workspace":
            leftovers = await records_under(memport.libraries, arguments["name"])
            await accounts.add_workspace(actor, **arguments, leftovers=leftovers)
            return leftovers
        case "change_user":
            user = await accounts.change_user(actor, **arguments)
            return {"admin": user.is_admin, "disabled": user.disabled}
        case "invite":
            token = await Invitations(accounts).invite(actor, arguments["name"])
            url = invitation_url(settings.base_url or settings.local_url, token)
            return {"url": url, "is_public": bool(settings.base_url), "has_panel": settings.auth_required}
        case _:
            return await getattr(accounts, method)(actor, **arguments)
