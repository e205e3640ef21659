"""A form that meets a store which does not answer."""

import httpx2
import pytest
from starlette.applications import Starlette
from starlette.routing import Route

from memport.domain.model.errors import Unavailable
from memport.entrypoints.web.pages.sessions import Sessions
from tests.support.panel import hidden_fields

pytestmark = pytest.mark.anyio


async def test_it_comes_back_with_its_text_and_its_token(tools, monkeypatch):
    async def silent(_):
        raise Unavailable("The store does not answer.")

    sessions = Sessions(tools.harness.memport)
    monkeypatch.setattr(sessions.sign_ins, "current", silent)
    app = Starlette(routes=[Route("/admin/form", sessions.signed_in(silent), methods=["POST"])])
    async with httpx2.AsyncClient(transport=httpx2.ASGITransport(app), base_url="http://localhost") as http:
        form = {"csrf": "token", "content": "typed with care"}
        refused = await http.post("/admin/form", data=form, headers={"origin": "http://localhost"})
    assert refused.status_code == 503 and "\ntyped with care</textarea>" in refused.text
    assert hidden_fields(refused, "/admin/form")["csrf"] == "token"
