"""A real Postgres of the tests' own, from the programs in MEMPORT_TEST_POSTGRES_BIN."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.support.parts import free_port, missing


class Postgres:
    def __init__(self):
        self._bin = os.environ.get("MEMPORT_TEST_POSTGRES_BIN")
        if not self._bin:
            missing("Postgres was left out: set MEMPORT_TEST_POSTGRES_BIN to the programs of one with pgvector")
        self.port = free_port()
        self.url = f"postgres://memport:pg-secret@127.0.0.1:{self.port}/postgres"

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="memport-postgres-"))
        (self._folder / "password").write_text("pg-secret")
        if os.geteuid() == 0:
            shutil.chown(self._folder, "nobody")
        # A collation unlike code point order, which the driver must not depend on.
        collation = ["--locale-provider=icu", "--icu-locale=en-US", "--locale=C", "-E", "UTF8"]
        self._run("initdb", "-U", "memport", "--pwfile=password", "-A", "scram-sha-256", "--no-sync", *collation)
        self.start()
        return self

    def start(self):
        self._run("pg_ctl", "-w", "-l", "log", "-o", f"-p {self.port} -h 127.0.0.1 -k ''", "start")

    def stop(self):
        """As abruptly as a crash."""
        self._run("pg_ctl", "-w", "-m", "immediate", "stop")

    def __exit__(self, *_):
        if (self._folder / "data" / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        # Postgres refuses to run as root.
        user = ["runuser", "-u", "nobody", "--"] if os.geteuid() == 0 else []
        command = [*user, str(Path(self._bin, program)), "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)
