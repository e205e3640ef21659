"""Installs each requirement in a fresh environment under a folder, and runs the smoke test on its daemon."""

import subprocess
import sys
from pathlib import Path

from tests.support.daemon import Daemon
from tests.support.parts import ROOT

if __name__ == "__main__":
    folder, *requirements = sys.argv[1:]
    for number, requirement in enumerate(requirements):
        environment = Path(folder, str(number))
        subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, environment], check=True)
        subprocess.run(
            ["uv", "pip", "install", "--quiet", "--python", environment, requirement], check=True, cwd=folder
        )
        with Daemon(Path(folder, f"data-{number}"), command=[environment / "bin" / "mem-port"]) as daemon:
            subprocess.run([ROOT / "scripts" / "smoke.sh", daemon.url], check=True)
            for path in ("/explore", "/static/pages.css"):
                daemon.get(path).raise_for_status()
