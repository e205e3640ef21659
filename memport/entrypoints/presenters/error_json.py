"""An error as JSON, so that the daemon's clients can raise the same one."""

from typing import Any

from memport.domain.model import errors
from memport.domain.model.errors import MemportError

CRASHED = "memport failed unexpectedly. The daemon's log says where."

_CLASSES = {name: one for name, one in vars(errors).items() if isinstance(one, type) and issubclass(one, MemportError)}


def dump(error: MemportError) -> dict[str, Any]:
    """The error as JSON. `error` is the whole sentence, which is all that a 1.0.0 command reads."""
    name = next(one.__name__ for one in type(error).__mro__ if one.__name__ in _CLASSES)
    details = {"class": name, "message": error.message, "code": error.code, "field": error.field, "facts": error.facts}
    return {"error": str(error), "details": details}


def load(body: dict[str, Any]) -> MemportError:
    """The error that the body describes. Raises KeyError or TypeError if it is not one of ours."""
    if details := body.get("details"):
        error = _CLASSES.get(details["class"], MemportError)(
            details["message"], code=details["code"], field=details["field"]
        )
        error.facts = details["facts"]
        return error
    return MemportError(body["error"]["message"] if isinstance(body["error"], dict) else body["error"])
