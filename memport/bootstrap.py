"""The only place that picks adapters."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from attrs import Factory, asdict, frozen

from memport.adapters.backups.deletion_log import DeletionFiles, NoDeletionLog
from memport.adapters.backups.folder import BackupFolder
from memport.adapters.backups.safety_copies import SafetyCopyFolder
from memport.adapters.copilots import trigger_copies
from memport.adapters.exporters.skill_file import path_triggers
from memport.adapters.index.index import InProcessIndex
from memport.adapters.index.terms import StemmingAnalyzer
from memport.adapters.models.embedder import Encoder, ThreadedEmbedder
from memport.adapters.models.transformers import CrossEncoderReranker, SentenceModel
from memport.adapters.secrets.masker import MASKER
from memport.adapters.sync.pairings import Pairings
from memport.adapters.system import installing, zones
from memport.adapters.system.clock import RandomIds, SystemClock
from memport.adapters.system.files import atomic_write
from memport.adapters.system.passwords import Argon2Passwords
from memport.adapters.system.public_documents import PublicDocuments
from memport.config.settings import Settings
from memport.config.sources import PREFIX, store_fingerprint
from memport.domain.model.errors import Damaged, Misconfigured, Unavailable
from memport.domain.services.accounts.app_documents import AppDocuments
from memport.domain.services.accounts.management import Accounts
from memport.domain.services.library.registry import LibraryRegistry
from memport.domain.services.usage.log import UsageLog
from memport.ports import StoreProvider
from memport.ports.dependencies import Ports
from memport.ports.models import Embedder, Model
from memport.ports.repair import known_damage
from memport.ports.system import Clock, DeletionLog, IdSource
from memport.stores import open_provider

_ONNX_MODELS = ("xenova/all-minilm-l6-v2", "sentence-transformers/all-minilm-l6-v2", "all-minilm-l6-v2")


@frozen
class Memport:
    """The services, wired."""

    settings: Settings
    libraries: LibraryRegistry
    accounts: Accounts
    app_documents: AppDocuments
    usage: UsageLog
    # Why a background job last failed, by its name, until it next succeeds.
    failures: dict[str, str] = Factory(dict)
    # Held while deleted bytes are taken out of the files.
    scrubbing: asyncio.Lock = Factory(asyncio.Lock)
    # Told of each command's name, outcome and seconds.
    observers: list[Callable[[str, str, float], None]] = Factory(list)

    @property
    def ports(self) -> Ports:
        return self.libraries.ports

    @property
    def backups(self) -> BackupFolder:
        return backup_folder(self.settings)

    @property
    def damage(self) -> Damaged | None:
        """What the store is known to suffer from."""
        return known_damage(self.ports.provider)

    @property
    def models(self) -> list[Model]:
        return [model for model in (self.ports.embedder, self.ports.reranker) if model]


@asynccontextmanager
async def open_memport(
    settings: Settings, patience_seconds: float | None = None, *, is_brief: bool = False
) -> AsyncIterator[Memport]:
    """Opens the store and wires the services. A call waits `patience_seconds` for a model, or else for good."""
    embedder = make_embedder(settings, patience_seconds)
    async with open_provider(settings) as provider:
        memport = assemble(
            settings,
            provider,
            embedder,
            patience_seconds=patience_seconds,
            is_brief=is_brief,
            index_folder=None if settings.is_in_memory else _folder(settings, "index"),
            deletions=deletion_log(settings),
        )
        # The store may have been replaced, or a process killed just after a commit.
        memport.ports.on_new_triggers()
        async with aclosing(memport.libraries):
            yield memport


def assemble(
    settings: Settings,
    provider: StoreProvider,
    embedder: Embedder,
    *,
    clock: Clock | None = None,
    ids: IdSource | None = None,
    patience_seconds: float | None = None,
    is_brief: bool = False,
    index_folder: Path | None = None,
    deletions: DeletionLog | None = None,
) -> Memport:
    clock, ids, deletions = clock or SystemClock(), ids or RandomIds(), deletions or NoDeletionLog()
    reranker = None
    if settings.rerank_model:
        _require_sentence_transformers("RERANK_MODEL")
        reranker = CrossEncoderReranker(settings.rerank_model, settings.model_cache_dir, patience_seconds)
    index = InProcessIndex(int(settings.index_memory_mb * 2**20), StemmingAnalyzer(settings.language), index_folder)
    copies = SafetyCopyFolder(settings.backup_folder / "automatic", settings.backups_kept)
    # Only a daemon limits how long a call waits.
    zone, is_daemon = zones.zone(settings.timezone), patience_seconds is not None
    ports = Ports(
        provider,
        embedder,
        index,
        clock,
        ids,
        copies,
        deletions,
        MASKER,
        path_triggers,
        reranker,
        zone,
        embeds_later=is_daemon,
        is_brief=is_brief,
        on_new_triggers=partial(trigger_copies.delete_all, settings.data_dir),
    )
    accounts = Accounts(provider.control, clock, ids, Argon2Passwords(), deletions)
    libraries = LibraryRegistry(ports, settings.db_max_sessions)
    usage = UsageLog(libraries, settings.usage_log_days)
    return Memport(settings, libraries, accounts, AppDocuments(accounts, PublicDocuments()), usage)


def _has_own_store(settings: Settings) -> bool:
    """The data directory's own store, its backups and its index stay together when it is moved."""
    return settings.store_fingerprint == store_fingerprint({"data_dir": settings.data_dir})


def _store_name(settings: Settings) -> str:
    """Names what this machine keeps of the store: its index, syncs and backups.

    It is the hash of the store's place, as in every release. Of several stores in one place, the first keeps that name.
    """
    own, place = settings.store_fingerprint, store_fingerprint(asdict(settings), by_place_alone=True)
    claim = settings.data_dir / "databases" / place
    with suppress(OSError, Unavailable):
        if not claim.exists():
            with atomic_write(claim) as file:
                file.write(own.encode())
        return place if claim.read_bytes() == own.encode() else own
    return place


def _folder(settings: Settings, purpose: str) -> Path:
    return settings.data_dir / purpose / ("store" if _has_own_store(settings) else _store_name(settings))


def deletion_log(settings: Settings) -> DeletionLog:
    if settings.is_in_memory:
        return NoDeletionLog()
    return DeletionFiles(backup_folder(settings).deletions, _folder(settings, "scrub"))


def pairings(settings: Settings) -> Pairings:
    return Pairings(_folder(settings, "sync"))


def backup_folder(settings: Settings) -> BackupFolder:
    is_own = not settings.backup_dir and _has_own_store(settings)
    return BackupFolder(settings.backup_folder, "" if is_own else _store_name(settings), settings.backups_kept)


def has_default_model(settings: Settings) -> bool:
    return settings.embedding_model.lower() in _ONNX_MODELS


def make_embedder(settings: Settings, patience_seconds: float | None = None) -> Embedder:
    name, cache = settings.embedding_model, settings.model_cache_dir
    if not has_default_model(settings):
        _require_sentence_transformers("EMBEDDING_MODEL")
        return ThreadedEmbedder(name, partial(SentenceModel, name, cache), patience_seconds)

    def load() -> Encoder:
        # Imported in the loading thread, to keep start-up short.
        from memport.adapters.models import onnx

        return onnx.load(cache)

    return ThreadedEmbedder(name, load, patience_seconds)


def _require_sentence_transformers(setting: str) -> None:
    if find_spec("sentence_transformers") is None:
        command = installing.command_for("sentence-transformers")
        raise Misconfigured(f"That {PREFIX}{setting} needs sentence-transformers. Run: {command}")
