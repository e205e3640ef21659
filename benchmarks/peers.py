"""The servers under measurement, behind one shape: a library that saves and searches."""

import json
import os
import re
import shutil
import subprocess
import sys
import uuid
from contextlib import contextmanager

from benchmarks.corpus import model
from tests.support.daemon import ToolError, Wire
from tests.support.parts import MODELS, ROOT, accepts, free_port, wait_for

MEMORY_SERVICE = "mcp-memory-service-lite==12.4.0"


class MemPortLibrary:
    """On any server with mem-port's tools."""

    def __init__(self, url):
        self.wire = Wire(url, f"bench-{uuid.uuid4().hex[:8]}")

    def episode(self, title, date):
        return self.wire("save_episode", title=title, content=title, source="benchmark", occurred_at=date).split()[-1]

    def save(self, content, **more):
        return self.wire("save_memory", content=content, **more).split()[-1]

    def search(self, query, **options):
        return [row["id"] for row in self.wire("search_memory", query=query, limit=10, **options)]


class MemoryServiceLibrary:
    def __init__(self, url):
        self.wire = Wire(url, "unused")

    def _text(self, tool, **arguments):
        result = self.wire.request("tools/call", {"name": tool, "arguments": arguments})
        if result.get("isError"):
            raise ToolError(result)
        return result["content"][0]["text"]

    def save(self, content):
        """None if it refuses an exact duplicate."""
        stored = re.search(r"[0-9a-f]{64}", self._text("memory_store", content=content))
        return stored and stored[0]

    def search(self, query, **options):
        return re.findall(r"[0-9a-f]{64}", self._text("memory_search", query=query, limit=10, **options))


def _installed_memory_service():
    folder = ROOT / ".cache" / MEMORY_SERVICE
    if not (folder / "bin" / "memory").exists():
        # It needs a Python that can load SQLite extensions, which a system's own usually can.
        probe = "import sqlite3; sqlite3.Connection.enable_load_extension"
        able = (
            one
            for one in (sys.executable, "/usr/bin/python3")
            if not subprocess.run([one, "-c", probe], capture_output=True).returncode
        )
        subprocess.run([next(able), "-m", "venv", "--clear", folder], check=True)
        subprocess.run([folder / "bin" / "pip", "install", "-q", MEMORY_SERVICE], check=True)
    return folder / "bin" / "memory"


@contextmanager
def memory_service(home):
    """A fresh mcp-memory-service on loopback, with our copy of the model and nothing that would slow it."""
    model()
    weights = next(MODELS.glob("models--Xenova--all-MiniLM-L6-v2/snapshots/*/onnx/model.onnx"))
    folder = home / ".cache/mcp_memory/onnx_models/all-MiniLM-L6-v2/onnx"
    folder.mkdir(parents=True)
    shutil.copy(weights, folder)
    tokenizer = json.loads((weights.parents[1] / "tokenizer.json").read_text("utf-8"))
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer | {"padding": None}))
    switched_off = (
        "MDNS_ENABLED",
        "SEMANTIC_DEDUP_ENABLED",
        "QUALITY_SYSTEM_ENABLED",
        "BACKUP_ENABLED",
        "MEMORY_ONNX_ALLOW_DOWNLOAD",
    )
    environment = {f"MCP_{name}": "false" for name in switched_off} | {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "HF_HUB_OFFLINE": "1",
        "MCP_MEMORY_USE_ONNX": "true",
        "MCP_ALLOW_ANONYMOUS_ACCESS": "true",
    }
    port = free_port()
    command = [
        _installed_memory_service(),
        "server",
        "--streamable-http",
        "--sse-host",
        "127.0.0.1",
        "--sse-port",
        str(port),
    ]
    with (home / "log").open("wb") as log:
        process = subprocess.Popen(command, env=environment, cwd=home, stdout=log, stderr=log)
    try:
        wait_for(lambda: accepts(port), "mcp-memory-service")
        yield MemoryServiceLibrary(f"http://127.0.0.1:{port}/mcp")
    finally:
        process.kill()
        process.wait()
