"""Every setting, with its meaning and its checks."""

import os
import shlex
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import urlsplit

import attrs

from memport.adapters.formats import structuring
from memport.adapters.languages.names import ENGLISH, language_name
from memport.adapters.system.http import is_loopback
from memport.adapters.system.zones import zone_name
from memport.config import sources
from memport.config.sources import EMBEDDED, PREFIX
from memport.domain.model.errors import InvalidInput, Misconfigured, quoted
from memport.domain.model.names import library_key
from memport.ports import StoreConfig

_STORE_SCHEMES = {
    "surreal-embedded": ("surrealkv",),
    "surreal-remote": ("ws", "wss", "http", "https"),
    "postgres": ("postgres", "postgresql"),
}
# One daemon serves many clients, and takes none of these from the one that starts it.
_OF_A_CLIENT = ("api_key", "library_id", "capture")


def _setting(
    default: Any,
    meaning: str,
    *,
    bounds: tuple[float, float] | None = None,
    secret: bool = False,
    proper: Callable[[str], str] | None = None,
) -> Any:
    """`proper` gives a value's proper spelling, or raises ValueError."""
    metadata = {"meaning": meaning, "bounds": bounds, "proper": proper}
    return attrs.field(default=default, repr=not secret, metadata=metadata)


def _library_id(text: str) -> str:
    try:
        return library_key(text)
    except InvalidInput as error:
        raise ValueError(error.message.removesuffix(".")) from None


@attrs.frozen(kw_only=True)
class Settings:
    host: str = _setting(sources.USUAL_HOST, "The address to listen on")
    port: int = _setting(sources.USUAL_PORT, "The port. A bare `PORT` also sets it", bounds=(0, 65535))
    public_url: str | None = _setting(None, "The address that clients use, when a name or proxy stands in front")
    allowed_hosts: str = _setting("", "Further host names to answer to, with commas between")
    trusted_proxies: int = _setting(0, "How many proxies in front add to `X-Forwarded-For`", bounds=(0, 10))
    drain_seconds: float | None = _setting(
        None,
        "How long a stopping daemon fails `/readyz` and still serves. Default: 5 with a database server behind a "
        "trusted proxy, else 0",
        bounds=(0, 600),
    )
    data_dir: Path = _setting(
        None,
        "Holds the embedded store, exports and backups. Default: `mem-port` in the system's application data folder",
    )
    model_cache_dir: Path = _setting(None, "Holds downloaded models. Default: `models` in the data directory")
    embedding_model: str = _setting("Xenova/all-MiniLM-L6-v2", "A sentence-transformers model or a folder")
    rerank_model: str | None = _setting(None, "A cross-encoder that reorders the best results, at a cost in time")
    language: str = _setting(
        ENGLISH, "The language that words are stemmed in, by name or ISO 639-1 code, or `none`", proper=language_name
    )
    timezone: str | None = _setting(
        None, "The IANA zone of time words such as `yesterday`. Default: the machine's, or `TZ`", proper=zone_name
    )
    index_memory_mb: float = _setting(1024, "The memory budget of the search index", bounds=(0, 2**30))
    mcp_apps: bool = _setting(True, "Offer rendered results. A bare `MCP_APPS` also sets it; the header beats both")
    explorer_read_only: bool = _setting(False, "Let nobody change anything in the explorer. Copilots still can")
    db_url: str | None = _setting(
        None,
        "`surrealkv://PATH`, `ws://`, `wss://`, `postgres://`, or for tests `memory://`. "
        "Default: embedded, in the data directory",
        secret=True,
    )
    store: Literal["surreal-embedded", "surreal-remote", "postgres"] | None = _setting(
        None, "`surreal-embedded`, `surreal-remote` or `postgres`. If set, it must agree with the URL"
    )
    db_namespace: str = _setting(
        sources.USUAL_NAMESPACE, "The SurrealDB namespace; on Postgres, the start of schema names"
    )
    db_prefix: str = _setting("", "Keeps several installations apart in one namespace")
    db_user: str | None = _setting(None, "The database user")
    db_pass: str | None = _setting(None, "That user's password", secret=True)
    db_token: str | None = _setting(None, "A SurrealDB token, in place of user and password", secret=True)
    db_max_sessions: int = _setting(
        256, "Open libraries. Past this, the least recently used is closed", bounds=(1, 10**6)
    )
    db_pool_size: int = _setting(10, "Postgres connections", bounds=(1, 1000))
    auth: Literal["off", "required"] | None = _setting(
        None, "`required` asks for keys, and `off` admits anyone. Default: on loopback your own system user, else keys"
    )
    admin_user: str = _setting("admin", "The first admin's name, used only while there is no admin")
    admin_password: str | None = _setting(None, "The first admin's password, likewise", secret=True)
    session_ttl_hours: float = _setting(12, "How long a sign-in to the admin panel lasts", bounds=(0.0001, 10**5))
    api_key: str | None = _setting(None, "The key that commands show to a daemon that requires one", secret=True)
    library_id: str = _setting(
        sources.USUAL_LIBRARY,
        "The library of commands that name none. An overwrite must name its own",
        proper=_library_id,
    )
    capture: bool = _setting(False, "A plugin's hooks keep each conversation")
    usage_log_days: float = _setting(
        30, "Days for which the log of what copilots were told is kept. 0 turns it off and deletes it", bounds=(0, 3650)
    )
    backup_dir: Path | None = _setting(
        None, "Holds backups, and is best on another disk. Default: `backups` in the data directory"
    )
    backup_hours: float = _setting(24, "Hours between the daemon's own backups. 0 turns them off", bounds=(0, 10**5))
    backups_kept: int = _setting(
        10, "How many of those are kept, and of each library's copies from before an overwrite", bounds=(1, 10**6)
    )
    sync_seconds: float = _setting(30, "Seconds between the syncs that `sync --keep` asked for", bounds=(0.1, 10**6))
    log_format: Literal["text", "json"] = _setting("text", "`text` or `json`")
    log_level: Literal["debug", "info", "warning", "error"] = _setting("info", "`debug`, `info`, `warning` or `error`")

    @classmethod
    def load(cls, environment: Mapping[str, str] | None = None, **flags: Any) -> Self:
        fields = attrs.fields_dict(cls)
        if unknown := {name for name, value in flags.items() if value is not None} - fields.keys():
            raise Misconfigured(f"There is no setting called {min(unknown)}.")
        values, origins = sources.gather(os.environ if environment is None else environment, **flags)
        read = {name: _read(fields[name], origins.get(name, ""), one) for name, one in values.items() if name in fields}
        read.setdefault("model_cache_dir", read["data_dir"] / "models")
        settings = cls(**read)
        settings._check()
        return settings

    @classmethod
    def defaults(cls) -> Self:
        return cls.load({f"{PREFIX}ENV_FILE": os.devnull})

    def as_environment(self) -> dict[str, str]:
        """The variables that give another process these settings, wherever it starts."""
        defaults = self.defaults()
        scheme, _, location = (self.db_url or "").partition("://")
        embedded = (
            {"db_url": f"{scheme}://{Path(location).expanduser().resolve()}"}
            if scheme == "surrealkv" and location
            else {}
        )
        folder = (
            {"embedding_model": Path(self.embedding_model).resolve()} if Path(self.embedding_model).is_dir() else {}
        )
        chosen = {name: value for name, value in attrs.asdict(self).items() if value != getattr(defaults, name)}
        chosen |= {"data_dir": self.data_dir, "env_file": os.devnull, **embedded, **folder}
        return {PREFIX + name.upper(): str(value) for name, value in chosen.items() if name not in _OF_A_CLIENT}

    def _check(self) -> None:
        scheme = self.store_config().url.partition("://")[0].lower()
        if self.store and scheme not in _STORE_SCHEMES[self.store]:
            wanted = _STORE_SCHEMES[self.store][0]
            raise Misconfigured(f"{PREFIX}STORE is {self.store}, so {PREFIX}DB_URL must start with {wanted}://.")
        try:
            public = urlsplit(self.public_url or "http://unset")
            usable = public.scheme in ("http", "https") and public.hostname and public.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise Misconfigured(
                f"{PREFIX}PUBLIC_URL must look like https://memory.example.com, not {quoted(self.public_url)}."
            )

    @property
    def on_loopback(self) -> bool:
        return is_loopback(self.host)

    @property
    def auth_required(self) -> bool:
        return self.auth == "required" if self.auth else not self.on_loopback

    @property
    def owner_only(self) -> bool:
        """Whether the daemon admits its own system user and root alone."""
        return self.auth is None and self.on_loopback

    @property
    def local_url(self) -> str:
        return sources.local_url(self.host, self.port)

    @property
    def store_fingerprint(self) -> str:
        return sources.store_fingerprint(attrs.asdict(self))

    @property
    def is_exclusive(self) -> bool:
        """Whether only one process at a time can have the store open."""
        return self.is_in_memory or (self.db_url or EMBEDDED).startswith(EMBEDDED)

    @property
    def is_in_memory(self) -> bool:
        return (self.db_url or "").startswith("memory://")

    @property
    def base_url(self) -> str | None:
        return self.public_url and self.public_url.rstrip("/").removesuffix("/mcp")

    @property
    def hours_between_backups(self) -> float:
        """0 where the daemon makes none."""
        return 0 if self.is_in_memory else self.backup_hours

    @property
    def seconds_to_drain(self) -> float:
        if self.drain_seconds is not None:
            return self.drain_seconds
        may_be_a_replica = self.trusted_proxies and not self.store_config().url.startswith((EMBEDDED, "memory://"))
        return 5 if may_be_a_replica else 0

    @property
    def backup_folder(self) -> Path:
        return self.backup_dir or self.data_dir / "backups"

    def command_line(self, words: str) -> str:
        """For a hint that is read in another shell."""
        is_usual = self.data_dir == self.defaults().data_dir
        return f"mem-port {words}" + ("" if is_usual else f" --data-dir {shlex.quote(str(self.data_dir))}")

    def store_config(self, url: str | None = None) -> StoreConfig:
        return StoreConfig(
            url=sources.store_url(url or self.db_url, self.data_dir),
            namespace=self.db_namespace,
            prefix=self.db_prefix,
            user=self.db_user,
            password=self.db_pass,
            token=self.db_token,
            pool_size=self.db_pool_size,
            data_dir=self.data_dir,
        )


SECRET_VARIABLES = frozenset(PREFIX + field.name.upper() for field in attrs.fields(Settings) if not field.repr)


_converter = structuring.make_converter()
_converter.register_structure_hook(Path, lambda value, _: value)


def _read(field: "attrs.Attribute[Any]", source: str, value: Any) -> Any:
    try:
        read = _converter.structure(
            value.strip() if isinstance(value, str) and field.repr else value, field.type or str
        )
        if (bounds := field.metadata["bounds"]) and not bounds[0] <= read <= bounds[1]:
            raise ValueError(f"must be from {bounds[0]} to {bounds[1]}, not {quoted(value)}")
        if proper := field.metadata["proper"]:
            read = proper(read)
    except ValueError as problem:
        raise Misconfigured(f"{source} {problem}.") from None
    return read
