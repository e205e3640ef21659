"""What a page of the explorer is given."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from attrs import Factory, frozen
from starlette.requests import Request
from starlette.responses import Response

from memport.domain.model.errors import Forbidden, NotFound
from memport.domain.services.library import Library
from memport.entrypoints.bootstrap import Memport
from memport.entrypoints.web.pages.rendering import page


@frozen
class ExplorerRequest:
    """A form's CSRF token has been checked."""

    http: Request
    memport: Memport
    base: str
    # The libraries that its maker may see, each with whether they may change it.
    grants: Mapping[str, bool]
    # What every page shows, with the `csrf` token for its forms.
    values: dict[str, Any]
    form: Mapping[str, str] = Factory(dict)
    # None where keys are off.
    user_name: str | None = None

    def query(self, name: str) -> str:
        return self.http.query_params.get(name, "")

    def field(self, name: str) -> str:
        return self.form.get(name, "")

    @property
    def library(self) -> Library:
        library = self.memport.libraries.open(self.field("library") or self.query("library"), self.user_name)
        if library.id not in self.grants:
            raise (
                Forbidden("You have no grant on that workspace.")
                if self.user_name
                else NotFound("There is no such library.")
            )
        return library

    @property
    def can_write(self) -> bool:
        return self.grants[self.library.id]

    @property
    def writable_library(self) -> Library:
        if not self.can_write:
            raise Forbidden("You may only read this library. Nothing was changed.", code="read_only")
        return self.library

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        root = "/admin" if self.user_name else self.base
        return page(template, status, **self.values, root=root, base=self.base, section="explore", **values)


View = Callable[[ExplorerRequest], Awaitable[Response]]
