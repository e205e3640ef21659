"""The command that installs one of our extras. We are on no index, and the name `memport` there is someone else's."""

import json
import shlex
import sys
from importlib.metadata import distribution
from importlib.util import find_spec
from urllib.parse import urlsplit, urlunsplit
from urllib.request import url2pathname

from memport.domain.model.release import DISTRIBUTION


def command_for(extra: str) -> str:
    # pipx and uv make environments that have no pip.
    pip = (
        [sys.executable, "-m", "pip", "install"]
        if find_spec("pip")
        else ["uv", "pip", "install", "--python", sys.executable]
    )
    return shlex.join([*pip, *requirement(distribution(DISTRIBUTION).read_text("direct_url.json"), extra)])


def requirement(origin_json: str | None, extra: str) -> list[str]:
    """`origin_json` is where the installer noted that we came from (PEP 610)."""
    origin = json.loads(origin_json or "{}")
    parts = urlsplit(origin.get("url", "file:PATH_TO_YOUR_CLONE"))
    if parts.scheme == "file" and "vcs_info" not in origin:
        return [
            *["--editable"] * origin.get("dir_info", {}).get("editable", False),
            f"{url2pathname(parts.path)}[{extra}]",
        ]
    # A password in the address must not be printed. The user `git` of SSH is none.
    url = urlunsplit(parts if parts.username == "git" else parts._replace(netloc=parts.netloc.rpartition("@")[2]))
    if vcs := origin.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return [f"{DISTRIBUTION}[{extra}] @ {url}"]
