"""`python -m tests.released.record` notes what this version stores, for every later one to open."""

import asyncio
import json
import os
import shutil
import subprocess
import tempfile
from contextlib import chdir
from pathlib import Path

from attrs import evolve

from contract_tests import golden
from contract_tests.engine import Engine
from contract_tests.harness import open_harness
from memport import __version__
from tests.released import workday
from tests.support.commands import operate
from tests.support.postgres import Postgres

FOLDER = Path(__file__).parent
PREFIX = "released_"


def engine_at(url, folder):
    engine = Engine(url, folder)
    engine.config = evolve(engine.config, prefix=PREFIX)
    return engine


async def _fill(engine):
    await golden.transcript(engine)
    async with open_harness(engine, seed=2) as tools:
        await workday.fill(tools.memport)
        accounts = tools.memport.accounts
        await accounts.add_user("release", "dev", admin_password="released password")
        await accounts.add_workspace("release", "main")
        await accounts.grant("release", "dev", "main", read_only=True)
        key = await accounts.issue_key("release", "dev")
        await operate(tools.memport, "backup", out=str(engine.folder / "backup.zip"))
        exports = {name: await tools.call("export_library", {}, name) for name in ("main", workday.LIBRARY)}
        return key, {name: reply.text.partition(" to ")[2] for name, reply in exports.items()}


async def _record_stores(release):
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch), Postgres() as postgres:
        postgres_key, _ = await _fill(engine_at(postgres.url, Path(scratch)))
        key, bundles = await _fill(engine_at("surrealkv://{tmp}/store", Path(scratch)))
        release.mkdir()
        dump = [
            Path(os.environ["MEMPORT_TEST_POSTGRES_BIN"], "pg_dump"),
            "--inserts",
            "--no-owner",
            "-n",
            "memport_*",
            postgres.url,
        ]
        lines = subprocess.run(dump, capture_output=True, check=True).stdout.split(b"\n")
        (release / "postgres.sql").write_bytes(
            b"\n".join(line for line in lines if not line.startswith((b"\\restrict", b"\\unrestrict")))
        )
        shutil.make_archive(release / "store", "zip", "store")
        shutil.copy("backup.zip", release)
        for name, bundle in bundles.items():
            shutil.copy(bundle, release / f"{name}.memport.json")
        (release / "keys.json").write_text(json.dumps({"embedded": key, "postgres": postgres_key}) + "\n")


if __name__ == "__main__" and "dev" not in __version__ and not (FOLDER / __version__).exists():
    asyncio.run(_record_stores(FOLDER / __version__))
