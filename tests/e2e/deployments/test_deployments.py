"""What can be checked of the deployment files without Docker. test_containers.py runs them."""

import json
import os
import re
import subprocess
import tomllib

import httpx2
import pytest
import yaml

from tests.support.daemon import Daemon
from tests.support.docker import docker_problem
from tests.support.parts import ROOT, missing


def load(path):
    return yaml.safe_load((ROOT / path).read_text())


def default(value):
    """What Compose makes of it when no variable is set."""
    return re.sub(r"\$\{\w+:-(.*)\}", r"\1", value)


TESTED = load("tests/compose.yaml")["services"]
SURREAL = load("deployments/compose.surrealdb.yaml")["services"]


def test_the_compose_files_use_the_tested_versions_and_flags():
    crate = tomllib.loads((ROOT / "tests/surreal_server/Cargo.toml").read_text())["dependencies"]["surrealdb-server"]
    deployed, tested = SURREAL["database"], TESTED["surrealdb"]
    assert deployed["image"] == tested["image"]
    assert default(tested["image"]) == f"surrealdb/surrealdb:v{crate['version'].removeprefix('=')}"
    assert list(map(default, deployed["command"])) == tested["command"]
    assert deployed["environment"].keys() == tested["environment"].keys()
    assert f"storage-{tested['command'][-1].partition('://')[0]}" in crate["features"]
    postgres = load("deployments/compose.postgres.yaml")["services"]["database"]
    assert postgres["image"] == TESTED["postgres"]["image"]
    vector, major = re.fullmatch(r".*:([\d.]+)-pg(\d+)", default(postgres["image"])).groups()
    stand_ins = (ROOT / "scripts/build-stand-ins").read_text()
    assert all(f"postgresql={major} pgvector={vector}" in text for text in (stand_ins, (ROOT / ".ci/run").read_text()))
    python = default(SURREAL["volume-check"]["image"])
    assert f"ARG PYTHON_IMAGE={python}\n" in (ROOT / "deployments/Dockerfile").read_text()
    caddy = re.search(r"caddy:([\d.]+)", (ROOT / "deployments/compose.replicas.yaml").read_text())[1]
    assert f"python={re.search(r'[0-9.]+', python)[0]} " in stand_ins and f"caddy={caddy}\n" in stand_ins


def test_an_empty_store_does_not_start_beside_that_of_the_first_release(tmp_path):
    def check(**variables):
        *shell, script = SURREAL["volume-check"]["entrypoint"]
        script = script.replace("$$", "$").replace("-e /data/", f"-e {tmp_path}/")
        return subprocess.run([*shell, script], env=os.environ | variables, capture_output=True, text=True)

    assert check().returncode == 0
    (tmp_path / "memport").mkdir()
    (tmp_path / "memport/CURRENT").touch()
    assert (check().returncode, "set DB_STORE=rocksdb:///data/memport" in check().stderr) == (1, True)
    assert check(DB_STORE="rocksdb:///data/memport").returncode == 0


@pytest.mark.slow
def test_what_cloud_run_needs_works_over_cleartext_http_2(tmp_path):
    (container,) = load("deployments/cloud-run.service.yaml")["spec"]["template"]["spec"]["containers"]
    probes = [container[name]["httpGet"]["path"] for name in ("startupProbe", "livenessProbe")]
    assert container["ports"][0]["name"] == "h2c"
    assert not re.search(r"z\b", " ".join([*probes, *re.findall(r"}(/\w+)", (ROOT / "scripts/smoke.sh").read_text())]))
    bundle = json.dumps({"formatVersion": 1, "entities": [], "episodes": [], "edges": [], "memories": []})
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    with (
        Daemon(tmp_path / "data") as daemon,
        httpx2.Client(base_url=daemon.url, http1=False, http2=True, trust_env=False, timeout=120) as http,
    ):
        assert [(one.status_code, one.http_version) for one in map(http.get, probes)] == [(200, "HTTP/2")] * 2
        assert http.post("/import?library-id=x", content=bundle + " " * 33 * 2**20).json()["created"] == 0
        # Cloud Run carries many people's calls on one connection, which a refusal must not end.
        assert http.post("/import", headers={"read-only": "1"}, content=" " * 2**21).status_code == 403
        assert http.post("/mcp", json=ping).json()["result"] == {}
        subprocess.run([ROOT / "scripts/smoke.sh", daemon.url], env=os.environ | {"ID_TOKEN": "t"}, check=True)


@pytest.mark.parametrize(
    ("failing", "problem"), [("info", "no Docker engine answers"), ("compose", "Docker lacks Compose 2"), ("", "None")]
)
def test_the_tests_fall_back_when_docker_cannot_serve(failing, problem, tmp_path, monkeypatch):
    """A script stands in for Docker."""
    (tmp_path / "docker").write_text(f'#!/bin/sh\n[ "$1" != "{failing}" ]\n')
    (tmp_path / "docker").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert str(docker_problem.__wrapped__()).startswith(problem)


@pytest.mark.parametrize(
    ("variables", "outcome"),
    [
        ({}, "skip"),
        ({"CI": "true"}, "fail"),
        ({"CI": "true", "MEMPORT_TEST_LACKS": "docker"}, "fail"),
        ({"CI": "true", "MEMPORT_TEST_LACKS": "docker npm"}, "skip"),
    ],
)
def test_in_ci_a_missing_part_fails_unless_the_machine_cannot_have_it(variables, outcome, monkeypatch):
    monkeypatch.setattr(os, "environ", variables)
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception)) as ended:
        missing("Left out", "npm")
    monkeypatch.undo()
    assert ended.type is getattr(pytest, outcome).Exception


def test_set_up_passes_over_a_python_that_has_no_wheels(tmp_path):
    """Scripts stand in for the Pythons: python3 is too new, and python3.12 notes that it was chosen."""
    programs, scripts = tmp_path / "bin", tmp_path / "scripts"
    for folder in (programs, scripts):
        folder.mkdir()
    (scripts / "set-up").write_bytes((ROOT / "scripts/set-up").read_bytes())
    (programs / "dirname").symlink_to("/usr/bin/dirname")

    def set_up(name, script):
        (programs / name).write_text(f"#!/bin/sh\n{script}\n")
        (programs / name).chmod(0o755)
        return subprocess.run(["/bin/sh", scripts / "set-up"], env={"PATH": programs}, capture_output=True, text=True)

    assert "needs Python 3.11 to 3.14" in set_up("python3", "exit 1").stderr
    assert "chosen: -m venv" in set_up("python3.12", '[ "$1" = -c ] || echo "chosen: $*"').stderr
    assert "does not run on musl" in set_up("ldd", "echo musl libc; exit 1").stderr
