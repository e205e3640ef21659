"""What the process of forking.py does once, for all that are forked from it: the imports, and loading the model."""

from contextlib import suppress
from importlib import import_module
from unittest import mock

from memport.adapters.models import calibration, onnx
from memport.adapters.storage import drivers
from tests.support.parts import MODELS

for name in (
    *(f"memport.entrypoints.{name}" for name in ("cli.app", "cli.main", "web.daemon")),
    *(f"memport.adapters.storage.{name}" for name in ("surreal.embedded", "surreal.hosted", "postgres.provider")),
    *("anyio._backends._asyncio", "httpcore2", "tests.support.forking"),
):
    import_module(name)
drivers.installed()


def _keep_the_model():
    """With any other cache folder, a command loads or downloads its own."""
    load, measure = onnx.load, calibration.measure
    # No thread outlives a fork, so this one starts none. A download would, and is left to the first command.
    with mock.patch.multiple(onnx, _MOST_THREADS=1, _download=mock.Mock(side_effect=FileNotFoundError)):
        model = load(MODELS)
    scale = measure(model.encode_query, model.encode)
    onnx.load = lambda cache: model if cache == MODELS else load(cache)
    calibration.measure = lambda query, texts: scale if texts == model.encode else measure(query, texts)


with suppress(FileNotFoundError):
    _keep_the_model()
