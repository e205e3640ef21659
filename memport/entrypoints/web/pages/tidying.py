"""The page that lists what could be tidied, and its forms."""

from memport.entrypoints.web.pages.explorer_request import View

VIEWS: dict[str, View] = {}
ACTIONS: dict[str, View] = {}
