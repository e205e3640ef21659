"""A long import from the command line, with no daemon and then with one."""

import json

import pytest

from benchmarks import corpus
from tests.support.daemon import Daemon, run
from tests.support.parts import wait_for

pytestmark = pytest.mark.slow


def test_it_is_found_by_words_repeated_from_its_receipt_and_taken_up_by_a_daemon(tmp_path):
    (notes := tmp_path / "notes").mkdir()
    for number in range(60):
        (notes / f"Note {number}.md").write_text(" ".join(corpus.sentences(60, 60 * number)))
    (notes / "Pets.md").write_text("The office dog is a beagle.")
    data_dir, importing = tmp_path / "data", ("import", "--library-id", "main", "--in", notes)
    importing += ("--data-dir", data_dir)

    assert f"To finish it now, run: mem-port reindex --data-dir {data_dir}" in run(data_dir, *importing).stderr
    found = run(data_dir, "search", "--library-id", "main", "--json", "beagle")
    assert "beagle" in json.loads(found.stdout)[0]["excerpt"]
    again = run(data_dir, *importing)
    assert again.stderr.startswith("Nothing has changed")
    assert json.loads(again.stdout) == {"created": 0, "updated": 0, "skipped": 122, "conflicts": 122}

    with Daemon(data_dir) as daemon:
        wait_for(lambda: daemon.as_owner("condition").json()["unembedded"]["main"]["done"], "the embedding to begin")
        assert run(data_dir, *importing).stdout == again.stdout
        wire = daemon.wire()
        wire("forget", id=json.loads(found.stdout)[0]["id"], hard=True)
        assert json.loads(run(data_dir, *importing).stdout)["left_deleted"] == 1
