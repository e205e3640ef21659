"""The explorer, through the wire."""

import re

from tests.support.panel import hidden_fields


class Explorer:
    """A browser without the browser, on one library."""

    def __init__(self, daemon, library, http=None, base="/explore"):
        self.library, self.wire, self.base = library, daemon.wire(library), base
        self.http = http or daemon.http(headers={"origin": daemon.url})

    def get(self, page, **query):
        return self.http.get(f"{self.base}/{page}", params={"library": self.library, **query})

    def form(self, page, action=None, **query):
        """The hidden fields of the page's first form with that action."""
        return hidden_fields(self.get(page, **query), f"{self.base}/{action or page}")

    def post(self, action, form, headers=None, **typed):
        return self.http.post(f"{self.base}/{action}", data=form | typed, headers=headers)

    def save(self, tool, **arguments):
        return re.search(r"[a-z_]+:[a-z0-9]{20}", self.wire(tool, **arguments))[0]
