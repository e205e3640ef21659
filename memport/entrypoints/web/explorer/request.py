"""What a page of the explorer is given."""

import shlex
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from attrs import Factory, evolve, frozen
from starlette.requests import Request
from starlette.responses import Response

from memport.adapters.formats import strict
from memport.bootstrap import Memport
from memport.domain.model.errors import Forbidden, InvalidInput, NotFound
from memport.domain.model.lineages.lineage import Item
from memport.domain.services.library.etags import etag_of
from memport.domain.services.library.journal import Journal
from memport.domain.services.library.library import Library
from memport.domain.services.reading.tables import records_by_id
from memport.entrypoints.client.local import LocalClient
from memport.entrypoints.commands.base.call import Call, Caller
from memport.entrypoints.presenters import prose
from memport.entrypoints.presenters.notes import holder_notes, masking_notes
from memport.entrypoints.presenters.results import Changed
from memport.entrypoints.presenters.rows import one_line
from memport.entrypoints.web.admission.gate import base_url
from memport.entrypoints.web.explorer import connecting, project_filter
from memport.entrypoints.web.explorer.project_filter import ProjectFilter
from memport.entrypoints.web.pages.outcomes import Done, Outcome, Undo
from memport.entrypoints.web.pages.rendering import link, page

OUT_OF_DATE = "This form was out of date, so nothing was changed."
_MOST_HOLDERS, _NAME_CHARS = 20, 80


def seen(*items: Item | None) -> str:
    """The value of a form's field `seen`: how the records stood when it was made."""
    return " ".join(f"{item.id}={etag_of(item)}" for item in items if item)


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
    projects: ProjectFilter = Factory(ProjectFilter)
    journal: Journal = Factory(Journal)

    async def filtered(self) -> "ExplorerRequest":
        """Narrowed to the project that its address names. A form's own field `project` is that of its record."""
        try:
            library = self.library
        except (Forbidden, InvalidInput, NotFound):
            # A page that needs one refuses by itself.
            return self
        # Only the machine's owner may learn its folders.
        data_dir = None if self.user_name else self.memport.settings.data_dir
        return evolve(self, projects=await project_filter.read(library, self.query("project"), data_dir))

    def query(self, name: str) -> str:
        return self.http.query_params.get(name, "")

    def field(self, name: str) -> str:
        return self.form.get(name, "")

    @property
    def library(self) -> Library:
        library_id = self.field("library") or self.query("library")
        library = self.memport.libraries.open(library_id, self.user_name)
        if library.id not in self.grants:
            raise (
                Forbidden("You have no grant on that workspace.")
                if self.user_name
                else NotFound("There is no such library.")
            )
        return library.within(self.projects.scope)

    @property
    def can_write(self) -> bool:
        return self.grants[self.library.id]

    def require_writable(self) -> None:
        if not self.can_write:
            raise Forbidden("You may only read this library. Nothing was changed.", code="read_only")

    def client(self, *seen_ids: str) -> LocalClient:
        """For a change that needs all that the form showed to be unchanged. That must include these records."""
        seen = self.field("seen").split()[:10] if seen_ids else []
        if not {one.partition("=")[0] for one in seen} >= set(seen_ids):
            raise InvalidInput(OUT_OF_DATE, code="stale")
        caller = Caller(library_id=self.library.id, author=self.user_name, read_only=not self.can_write)
        return LocalClient(Call(self.memport, caller, seen=" ".join(seen), journal=self.journal))

    def page(self, template: str, status: int = 200, /, **values: Any) -> Response:
        root = "/admin" if self.user_name else self.base
        shared = {
            "root": root,
            "base": self.base,
            "section": "explore",
            "has_keys": self.user_name is not None,
            "editable": self.grants.get(values.get("library", ""), False),
            "seen": seen,
            "projects": self.projects,
            "query": {} if self.form else dict(self.http.query_params),
            "now": self.memport.ports.clock.now(),
            "excerpt_of": prose.excerpt,
            "command": self._command,
        }
        return page(template, status, **self.values | shared | values)

    def done(
        self, notice: str, address: str, change: Changed | None = None, *, back: str = "", label: str = "Undo"
    ) -> Done:
        """Leads to a page that confirms the change, once, and offers to undo it. That leads `back`, or else there."""
        undo, warnings, holders = None, [], ((change and change.holder_ids) or [])[:_MOST_HOLDERS]
        if reversal := self.journal.reversal():
            data = {"library": self.library.id, "reversal": strict.unstructure(reversal)}
            undo = Undo(f"{self.base}/undo", back or address, data, label)
        if change:
            warnings += masking_notes(change.screening, "edit the record, and tick “Keep what looks like a secret”")
            warnings += ["The same text is still in:"] if holders else holder_notes(change.holder_ids)
        links = tuple((key, self.href("record", id=key)) for key in holders)
        return Done(Outcome(notice, address, self.user_name, undo, tuple(warnings), links))

    async def name_of(self, record_id: str) -> str:
        """For a notice. Empty if it is gone."""
        found = await records_by_id(await self.library.store(), [record_id])
        shown = map(self.memport.ports.masker.cleared, found)
        return "".join(f"“{one_line(one.heading or one.main_text, _NAME_CHARS)}”" for one in shown)

    def href(self, path: str, **query: object) -> str:
        """The address of another page of this library."""
        return link(f"{self.base}/{path}", library=self.library.id, project=self.projects.chosen, **query)

    def _command(self, name: str, library_id: str, rest: str) -> str:
        """It names this daemon, so that it works whatever the settings of the shell that runs it."""
        url = base_url(self.http, self.memport.settings)
        project = f"--project {shlex.quote(self.projects.chosen)} " if self.projects.chosen and name == "save" else ""
        program = "mem-port" if self.user_name else connecting.program()
        return f"{program} {name} --library-id {shlex.quote(library_id)} --url {shlex.quote(url)} {project}{rest}"


View = Callable[[ExplorerRequest], Awaitable[Response]]
