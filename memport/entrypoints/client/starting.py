"""Starts the one shared daemon, if none runs."""

import os
import subprocess
import sys

from filelock import AsyncFileLock
from tenacity import AsyncRetrying, retry_if_not_result, stop_after_delay, stop_any, wait_fixed

from memport.adapters.system.http import Address
from memport.config.settings import Settings
from memport.domain.model.errors import Unavailable
from memport.entrypoints.client.discovery import find_daemon

_START_SECONDS = 120


async def ensure_daemon(settings: Settings, url: str | None) -> Address:
    if address := await find_daemon(settings, url):
        return address
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Of several bridges that start together, one starts the daemon and the others then find it.
    async with AsyncFileLock(settings.data_dir / "start.lock"):
        return await find_daemon(settings) or await _start_daemon(settings)


async def _start_daemon(settings: Settings) -> Address:
    log_path = settings.data_dir / "daemon.log"
    with open(log_path, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
        daemon = subprocess.Popen(
            [sys.executable, "-m", "memport", "serve"],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            # Nobody rotates this log, so it gets no line per call.
            env={"MEM_PORT_LOG_LEVEL": "warning", **os.environ, **settings.as_environment()},
            cwd=settings.data_dir,
            start_new_session=True,
        )

    def has_ended(_: object) -> bool:
        return daemon.poll() is not None

    waiting = AsyncRetrying(
        retry=retry_if_not_result(bool),
        wait=wait_fixed(0.1),
        stop=stop_any(stop_after_delay(_START_SECONDS), has_ended),  # type: ignore[arg-type]
        retry_error_callback=lambda _: None,
    )
    started: Address | None = await waiting(find_daemon, settings)
    # If ours has ended, another may have taken the port first.
    if address := started or await find_daemon(settings):
        return address
    reason = log_path.read_text(errors="replace").strip().rpartition("\n")[2].removeprefix("mem-port: ")
    raise Unavailable(f"The daemon did not start: {reason or 'it gave no reason'} (log: {log_path})")
