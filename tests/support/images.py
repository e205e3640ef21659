"""Builds our image, as it is now and as 1.1.0 had it."""

import os
import subprocess
from contextlib import contextmanager

import yaml

from tests.support.docker import DEPLOYMENTS, docker, unique_name
from tests.support.parts import ROOT

BUILD_ARGUMENTS = yaml.safe_load((DEPLOYMENTS / "daemon.yaml").read_text())["services"]["memport"]["build"]["args"]
_RELEASE_COMMIT = "5d1ca48"


@contextmanager
def built(source):
    """With the settings that the Compose files pass on."""
    tag = unique_name()
    flags = [f"--build-arg={name}" for name in BUILD_ARGUMENTS if name in os.environ]
    flags += [f"--secret=id=ca,src={os.environ.get('SSL_CERT_FILE') or DEPLOYMENTS / 'no-ca.pem'}"]
    docker("build", "--file", source / "deployments" / "Dockerfile", *flags, "--tag", tag, source)
    try:
        yield tag
    finally:
        docker("image", "rm", tag)


def unpack_release(folder):
    """1.1.0's files. Its Dockerfile is given today's way to name a base and to pass settings, and nothing else."""
    archive = subprocess.run(["git", "archive", _RELEASE_COMMIT], cwd=ROOT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "--extract", "--directory", folder], input=archive, check=True)
    dockerfile, base = folder / "deployments" / "Dockerfile", "python:3.12-slim-bookworm"
    build, image = dockerfile.read_text().split(f"FROM {base}\n")
    trust = "ca=/run/secrets/ca; [ ! -s $ca ] || export PIP_CERT=$ca SSL_CERT_FILE=$ca;"
    build = build.replace("\nRUN ", f"\nRUN --mount=type=secret,id=ca {trust} ")
    build = build.replace("\nWORKDIR", "".join(f"\nARG {name}" for name in BUILD_ARGUMENTS) + "\nWORKDIR")
    dockerfile.write_text(f"{build}FROM {base}\n{image}".replace(base, os.environ.get("PYTHON_IMAGE", base)))
    return folder
