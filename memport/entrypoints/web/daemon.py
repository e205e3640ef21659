"""Runs the daemon until it is told to stop."""

import asyncio
import gc
import logging
import os
import secrets
import signal
import socket
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import hypercorn.asyncio
from attrs import evolve

from memport.adapters.system import allocator, event_loop
from memport.bootstrap import Memport, open_memport
from memport.config.settings import Settings
from memport.config.sources import PREFIX
from memport.domain.model.errors import InvalidInput, Misconfigured
from memport.domain.model.release import VERSION
from memport.entrypoints.client.daemon_file import note_stop, published
from memport.entrypoints.client.daemon_process import daemon_process
from memport.entrypoints.client.newest_program import note_own
from memport.entrypoints.jobs.daily_backups import keep_backing_up
from memport.entrypoints.jobs.embedding import keep_embedding
from memport.entrypoints.jobs.kept_syncs import keep_syncing
from memport.entrypoints.jobs.scrubbing import keep_scrubbing, scrub_before_exit
from memport.entrypoints.jobs.trimming import keep_trimming
from memport.entrypoints.jobs.uninstalled import until_uninstalled
from memport.entrypoints.jobs.usage_log import keep_pruning_usage, keep_writing_usage
from memport.entrypoints.web.app import make_app
from memport.entrypoints.web.listening import BACKLOG, listen, take_over
from memport.entrypoints.web.rpc.readiness import Readiness

log = logging.getLogger("memport")

# Below the minute after which clients give up on a call.
_MODEL_PATIENCE_SECONDS = 45
_SHUTDOWN_SECONDS = 120
# An import's threads would otherwise hold the interpreter for 5 ms at each of a search's many steps.
_THREAD_SWITCH_SECONDS = 0.0002


def run(settings: Settings) -> None:
    allocator.share_one_heap()
    if sys.platform == "win32":
        event_loop.run(_serve(settings))
    else:
        import uvloop

        uvloop.run(_serve(settings))


async def _serve(settings: Settings) -> None:
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    taken = await take_over(settings)
    async with open_memport(settings, _MODEL_PATIENCE_SECONDS) as memport:
        listener = taken or listen(settings)
        memport = evolve(memport, settings=evolve(settings, port=listener.getsockname()[1]))
        if not memport.damage:
            await _prepare_accounts(memport)
        token, readiness = secrets.token_urlsafe(32), Readiness(memport)
        app = make_app(memport, token, readiness)
        _announce(memport.settings)
        if memport.damage:
            # It serves all the same, so that copilots can pass the message on, and `repair` can work through it.
            log.error("%s Run: %s", memport.damage, settings.command_line("repair"))
        for model in memport.models:
            model.start_loading()
        sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
        # What start-up made lives for good, so collections need not walk it.
        gc.freeze()
        kept_up = (
            keep_backing_up,
            keep_syncing,
            keep_scrubbing,
            keep_embedding,
            keep_writing_usage,
            keep_pruning_usage,
        )
        jobs = [asyncio.create_task(job(memport)) for job in kept_up]
        jobs.append(asyncio.create_task(keep_trimming()))
        jobs.append(asyncio.create_task(_stop_once_uninstalled(settings, stopping)))
        drained = partial(_drained, stopping, readiness, settings)
        note_own(settings.data_dir)
        with published(memport.settings, token):
            await hypercorn.asyncio.serve(app, _server_config(listener), shutdown_trigger=drained, mode="asgi")  # type: ignore[arg-type]
        for job in jobs:
            job.cancel()
        await asyncio.wait(jobs)
        await memport.usage.flush()
        await scrub_before_exit(memport)
    log.info("Stopped")


async def _stop_once_uninstalled(settings: Settings, stopping: asyncio.Event) -> None:
    """Unless a person or a service manager looks after it."""
    await until_uninstalled()
    if (own := daemon_process(settings.data_dir)) and own.is_on_demand and own.process.pid == os.getpid():
        log.warning("mem-port has been uninstalled, so its daemon stops.")
        stopping.set()


async def _drained(stopping: asyncio.Event, readiness: Readiness, settings: Settings) -> None:
    """After a signal, lets a load balancer turn away before the port closes on a call. A second signal ends that."""
    await stopping.wait()
    readiness.is_stopping = True
    stopping.clear()
    with suppress(TimeoutError):
        await asyncio.wait_for(stopping.wait(), settings.seconds_to_drain)
    note_stop(settings)


def _server_config(listener: socket.socket) -> hypercorn.Config:
    config = hypercorn.Config()
    config.bind = [f"fd://{listener.detach()}"]
    config.backlog = BACKLOG
    config.errorlog = logging.getLogger("hypercorn")
    config.include_server_header = False
    config.graceful_timeout = _SHUTDOWN_SECONDS
    # A connection that the server closes can fail a call that the client has just sent on it.
    config.keep_alive_max_requests = sys.maxsize
    config.keep_alive_timeout = 650
    return config


async def _prepare_accounts(memport: Memport) -> None:
    settings = memport.settings
    if not settings.auth_required:
        if not settings.on_loopback:
            log.warning("Authentication is off: whoever can reach %s can read and write every library.", settings.host)
    elif settings.admin_password:
        try:
            await memport.accounts.ensure_first_admin(settings.admin_user, settings.admin_password)
        except InvalidInput as error:
            setting = "ADMIN_PASSWORD" if error.field == "password" else "ADMIN_USER"
            raise Misconfigured(error.sentence(PREFIX + setting)) from None
    elif not await memport.accounts.admins():
        adding = settings.command_line("admin add-user NAME --admin")
        log.warning("There is no admin. Set %sADMIN_PASSWORD, or run: %s", PREFIX, adding)


def _announce(settings: Settings) -> None:
    base = settings.base_url or settings.local_url
    log.info("mem-port %s serves %s/mcp", VERSION, base)
    log.info("Data directory: %s", settings.data_dir)
    if settings.auth_required:
        log.info("Keys are required. Admin panel: %s/admin", base)
    elif settings.on_loopback:
        log.info("Look at your memory: %s/explore", base)
    if settings.hours_between_backups and not _can_write_in(settings.backup_folder):
        log.error(
            "Cannot write in %s, so no backup will be made. Make it writable for the user that runs mem-port, "
            "or set %sBACKUP_DIR.",
            settings.backup_folder,
            PREFIX,
        )
    if settings.is_in_memory:
        log.warning("The store is in memory: all that is saved is lost when the daemon stops.")
    if not settings.db_url and (settings.data_dir / "memport.db").exists():
        log.warning(
            "memport.db there is the TypeScript mem-port's store, and is not read. Export from it, then import."
        )


def _can_write_in(folder: Path) -> bool:
    """The folder need not exist yet."""
    return os.access(next(one for one in (folder, *folder.parents) if os.access(one, os.F_OK)), os.W_OK)
