"""Which settings mean the same store."""

import os

import pytest

from memport.bootstrap import backup_folder
from memport.config.settings import Settings
from memport.config.sources import gather, store_fingerprint

URL = "postgres://app:secret@db.example.com:5432/postgres"


def settings(data_dir, url, **more):
    return Settings.load({"MEM_PORT_ENV_FILE": os.devnull}, data_dir=data_dir, db_url=url, **more)


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        (URL.replace("secret", "new@secret"), True),
        (f"{URL}?sslmode=require&connect_timeout=5&password=x", True),
        (URL.replace("app:", "app.tenant:"), False),
        (f"{URL}?dbname=other", False),
        (f"{URL}?options=endpoint%3Dtwo", False),
        (f"{URL}?user=other", False),
    ],
)
def test_a_user_or_a_query_tells_stores_apart_and_a_password_does_not(other, is_same, tmp_path):
    one, two = settings(tmp_path, URL), settings(tmp_path, other)
    assert (one.store_fingerprint == two.store_fingerprint) is is_same
    assert (backup_folder(one).daily == backup_folder(two).daily) is is_same


def test_a_user_named_beside_the_url_counts_and_so_does_all_of_a_path(tmp_path):
    bare = "postgres://db.example.com/postgres"
    assert len({settings(tmp_path, bare, db_user=user).store_fingerprint for user in "ab"}) == 2
    assert len({settings(tmp_path / name / "me@work", None).store_fingerprint for name in "ab"}) == 2


def test_a_store_keeps_the_folders_that_earlier_releases_gave_it(tmp_path):
    assert backup_folder(settings(tmp_path, f"{URL}?dbname=x")).daily.name == "daily-caba7ea0e7f88d5b"


@pytest.mark.parametrize("variables", [{}, {"DB_URL": f" {URL} ", "DB_PREFIX": "a "}, {"DB_URL": "surrealkv://~/x"}])
def test_a_hook_knows_a_store_as_the_daemon_does(variables, tmp_path):
    given = {f"MEM_PORT_{name}": value for name, value in (variables | {"DATA_DIR": str(tmp_path)}).items()}
    assert store_fingerprint(gather(given)[0]) == Settings.load(given).store_fingerprint
