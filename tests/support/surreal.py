"""A real SurrealDB server of the tests' own: the program in MEMPORT_TEST_SURREAL_BIN, with the compose files' flags."""

import asyncio
import os
import signal
import ssl
import subprocess
import urllib.request
from pathlib import Path

import trustme
import yaml

from memport.adapters.storage.surreal.client import Client
from memport.adapters.storage.surreal.database import failures
from tests.support.parts import ROOT, free_port, missing, wait_for

SERVICE = yaml.safe_load((ROOT / "tests" / "compose.yaml").read_text())["services"]["surrealdb"]
USERS = """
USE NS memport DB one;
DEFINE USER OVERWRITE team ON NAMESPACE PASSWORD 'team-secret' ROLES OWNER;
DEFINE USER OVERWRITE editor ON NAMESPACE PASSWORD 'editor-secret' ROLES EDITOR;
DEFINE USER OVERWRITE viewer ON NAMESPACE PASSWORD 'viewer-secret' ROLES VIEWER;
DEFINE USER OVERWRITE watcher ON ROOT PASSWORD 'watcher-secret' ROLES VIEWER;
DEFINE USER OVERWRITE brief ON NAMESPACE PASSWORD 'brief-secret' ROLES OWNER DURATION FOR SESSION 2s;
DEFINE USER OVERWRITE narrow ON DATABASE PASSWORD 'narrow-secret' ROLES OWNER;
"""


async def as_root(port, query):
    async with await Client.open(f"ws://127.0.0.1:{port}", 60) as client:
        await client.signin({"user": "root", "pass": "root-secret"})
        response = await client.query_raw(query)
    assert not failures(response)
    return response["result"][-1]["result"]


class SurrealServer:
    def __init__(self, folder, *, tls=False, **variables):
        self.program = os.environ.get("MEMPORT_TEST_SURREAL_BIN")
        if not self.program:
            missing(
                "A SurrealDB server was left out: set MEMPORT_TEST_SURREAL_BIN to what scripts/build-surreal prints"
            )
        self._folder, self.port, self._tls = Path(folder), free_port(), tls
        self._folder.mkdir(parents=True, exist_ok=True)
        self.url = f"{'wss' if tls else 'ws'}://root:root-secret@127.0.0.1:{self.port}"
        self._variables = SERVICE["environment"] | variables | (self._certificates() if tls else {})

    def _certificates(self):
        """`trusted` holds the system's authorities too, so that a process given it can still fetch the model."""
        authority, both, system = trustme.CA(), self._folder / "server.pem", ssl.get_default_verify_paths().cafile
        authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(both)
        self.trusted = self._folder / "trusted.pem"
        self.trusted.write_bytes(authority.cert_pem.bytes() + (Path(system).read_bytes() if system else b""))
        return {"SURREAL_WEB_CRT": str(both), "SURREAL_WEB_KEY": str(both)}

    def start(self):
        arguments = [
            word.replace("0.0.0.0:8000", f"127.0.0.1:{self.port}").replace("/data/", f"{self._folder}/")
            for word in SERVICE["command"]
        ]
        with (self._folder / "log").open("ab") as log:
            self._process = subprocess.Popen([self.program, *arguments], env=self._variables, stdout=log, stderr=log)
        try:
            wait_for(self._is_ready, "the SurrealDB server")
        except BaseException:
            self.stop()
            raise
        return self

    def _is_ready(self):
        assert self._process.poll() is None, (self._folder / "log").read_text()
        context = ssl.create_default_context(cafile=self.trusted) if self._tls else None
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context)
        )
        try:
            opener.open(f"http{'s' * self._tls}://127.0.0.1:{self.port}/ready", timeout=30).close()
        except OSError:
            return False
        return True

    def add_users(self):
        asyncio.run(as_root(self.port, USERS))

    def stop(self):
        """As abruptly as a crash."""
        self._process.kill()
        self._process.wait()

    def pause(self):
        self._process.send_signal(signal.SIGSTOP)

    def resume(self):
        self._process.send_signal(signal.SIGCONT)

    __enter__ = start

    def __exit__(self, *_):
        self.stop()
