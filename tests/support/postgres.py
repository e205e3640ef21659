"""A real Postgres of the tests' own, from the programs in MEMPORT_TEST_POSTGRES_BIN."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.support.parts import accepts, free_port, missing, wait_for


class Postgres:
    def __init__(self):
        self._bin = os.environ.get("MEMPORT_TEST_POSTGRES_BIN")
        if not self._bin:
            missing("Postgres was left out: set MEMPORT_TEST_POSTGRES_BIN to the programs of one with pgvector")
        self.port = free_port()
        self.url = f"postgres://memport:pg-secret@127.0.0.1:{self.port}/postgres"
        self._paused = []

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

    def pause(self):
        """Every process of it, as when its machine is frozen. The first goes first, so that it starts no more."""
        first = psutil.Process(int((self._folder / "data" / "postmaster.pid").read_text().split()[0]))
        first.suspend()
        self._paused = [first, *first.children()]
        for process in self._paused:
            with suppress(psutil.NoSuchProcess):
                process.suspend()

    def resume(self):
        while self._paused:
            with suppress(psutil.NoSuchProcess):
                self._paused.pop().resume()

    @contextmanager
    def pooled(self):
        """The URL of a real PgBouncer in front of it, which hands out connections a transaction at a time."""
        program, port = shutil.which("pgbouncer"), free_port()
        if not program:
            missing("PgBouncer was left out: install it")
        (self._folder / "users").write_text('"memport" "pg-secret"')
        (self._folder / "pooler.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = scram-sha-256\nauth_file = users\npool_mode = transaction\n"
        )
        user = "nobody" if os.geteuid() == 0 else None
        with subprocess.Popen([program, "--quiet", "pooler.ini"], cwd=self._folder, user=user) as process:
            try:
                wait_for(lambda: accepts(port), "PgBouncer")
                yield self.url.replace(f":{self.port}", f":{port}")
            finally:
                process.kill()

    def __exit__(self, *_):
        self.resume()
        if (self._folder / "data" / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder)

    def _run(self, program, *arguments):
        # Postgres refuses to run as root.
        user = ["runuser", "-u", "nobody", "--"] if os.geteuid() == 0 else []
        command = [*user, str(Path(self._bin, program)), "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)
