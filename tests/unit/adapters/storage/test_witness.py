"""The witness is a stored format. One that no longer read would be written anew, and no other test would notice."""

import zipfile

from memport.adapters.storage.surreal.disk import witness
from tests.released.record import FOLDER


def test_the_witness_of_a_release_is_read_and_written_byte_for_byte(tmp_path):
    with zipfile.ZipFile(FOLDER / "1.1.0" / "store.zip") as store:
        store.extractall(tmp_path)
    found = witness.Witness.load(tmp_path, None)
    assert found.revisions and not any(any(file.bad_pieces(tmp_path / name)) for name, file in found.seal.files.items())
    witness._write(tmp_path / "again", found.seal)
    assert (tmp_path / "again").read_bytes() == (tmp_path / witness.NAME).read_bytes()


def test_a_commits_line_keeps_its_form_and_a_damaged_one_is_passed_over(tmp_path):
    (tmp_path / "wal").mkdir()
    (tmp_path / "wal" / f"{7:020}.wal").touch()
    witness._write(tmp_path / witness.NAME, witness.Seal())
    noting = witness.Witness.load(tmp_path, None)
    for revision in (1, 2):
        noting.note(("memport", "", "año"), revision, 0)
    noting.close()
    first, second = noting.seal.commits
    data = (tmp_path / witness.NAME).read_bytes()
    assert data.decode().endswith(f' [["memport","","año"],2,{second.seconds},{{"7":0}}]')
    (tmp_path / witness.NAME).write_bytes(data.replace(b'"],1,', b'"],9,'))
    assert witness.Witness.load(tmp_path, None).seal.commits == [second]
    (tmp_path / witness.NAME).write_bytes(data[:-1])
    assert witness.Witness.load(tmp_path, None).seal.commits == [first]
