"""The routes that the daemon serves."""

from types import SimpleNamespace

import attrs

from memport.config.settings import Settings
from memport.entrypoints.web.app import make_app
from memport.entrypoints.web.rpc.readiness import Readiness


def routes(auth):
    """Every method and path. Building the routes touches no service."""
    settings = attrs.evolve(Settings.defaults(), auth=auth)
    app = make_app(SimpleNamespace(settings=settings, accounts=None, observers=[]), "token", Readiness(None))
    return {
        f"{method} {route.path}" for route in app.routes for method in route.methods or ["POST"] if method != "HEAD"
    }
