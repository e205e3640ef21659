"""Hints install from where we came from, never by a name that an index would look up."""

import json

import pytest

from memport.adapters.system.installing import requirement

GIT = {"vcs": "git", "commit_id": "abc123"}


@pytest.mark.parametrize(
    ("origin", "expected"),
    [
        ({"url": "file:///src/my%20clone", "dir_info": {"editable": True}}, ["--editable", "/src/my clone[postgres]"]),
        ({"url": "file:///src/clone", "dir_info": {}}, ["/src/clone[postgres]"]),
        (
            {"url": "https://me:token@example.com/m.git", "vcs_info": GIT},
            ["memport-mcp[postgres] @ git+https://example.com/m.git@abc123"],
        ),
        (
            {"url": "ssh://git@example.com/m.git", "vcs_info": GIT},
            ["memport-mcp[postgres] @ git+ssh://git@example.com/m.git@abc123"],
        ),
        ({"url": "file:///src/clone", "vcs_info": GIT}, ["memport-mcp[postgres] @ git+file:///src/clone@abc123"]),
        (None, ["PATH_TO_YOUR_CLONE[postgres]"]),
    ],
)
def test_the_hint_names_the_clone_or_the_git_url(origin, expected):
    assert requirement(origin and json.dumps(origin), "postgres") == expected
