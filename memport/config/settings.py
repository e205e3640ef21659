"""Settings: flags beat the environment, which beats the `.env` file."""

import ipaddress
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import urlsplit

import attrs
import platformdirs

from memport.adapters.formats import structuring
from memport.adapters.languages.names import ENGLISH, language_name
from memport.adapters.system.zones import zone_name
from memport.config.sources import expand_path, read_env_file
from memport.domain.model.errors import Misconfigured, quoted
from memport.domain.model.names import digest
from memport.ports import StoreConfig

PREFIX = "MEM_PORT_"
_ALSO_BARE = ("PORT", "MCP_APPS")
_PATHS = ("data_dir", "model_cache_dir", "backup_dir")
_EMBEDDED = "surrealkv://"
_STORE_SCHEMES = {
    "surreal-embedded": ("surrealkv",),
    "surreal-remote": ("ws", "wss", "http", "https"),
    "postgres": ("postgres", "postgresql"),
}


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


@attrs.frozen(kw_only=True)
class Settings:
    host: str = _setting("127.0.0.1", "The address to listen on")
    port: int = _setting(8787, "The port. A bare `PORT` also sets it", bounds=(0, 65535))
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
    db_namespace: str = _setting("memport", "The SurrealDB namespace; on Postgres, the start of schema names")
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
        environment = os.environ if environment is None else environment
        values: dict[str, Any] = {}
        from_file = read_env_file(environment, PREFIX, {PREFIX + name.upper() for name in _PATHS})
        for source in (from_file, environment):
            for field in attrs.fields(cls):
                name = field.name.upper()
                for variable in ([name] if name in _ALSO_BARE else []) + [PREFIX + name]:
                    if source.get(variable, "").strip():
                        values[field.name] = variable, source[variable]
        values |= {name: (f"--{name.replace('_', '-')}", value) for name, value in flags.items() if value is not None}
        if unknown := values.keys() - attrs.fields_dict(cls).keys():
            raise Misconfigured(f"There is no setting called {min(unknown)}.")
        variables = {**from_file, **environment}
        read = {name: _read(attrs.fields_dict(cls)[name], variables, *given) for name, given in values.items()}
        data_dir = read.setdefault("data_dir", platformdirs.user_data_path("mem-port", appauthor=False, roaming=True))
        read.setdefault("model_cache_dir", data_dir / "models")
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
        return {PREFIX + name.upper(): str(value) for name, value in chosen.items() if name != "api_key"}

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
        """Where a command on this machine finds the daemon."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"

    @property
    def base_url(self) -> str | None:
        return self.public_url and self.public_url.rstrip("/").removesuffix("/mcp")

    @property
    def hours_between_backups(self) -> float:
        """0 where the daemon makes none."""
        return 0 if (self.db_url or "").startswith("memory://") else self.backup_hours

    @property
    def seconds_to_drain(self) -> float:
        if self.drain_seconds is not None:
            return self.drain_seconds
        may_be_a_replica = self.trusted_proxies and not self.store_config().url.startswith((_EMBEDDED, "memory://"))
        return 5 if may_be_a_replica else 0

    @property
    def backup_folder(self) -> Path:
        return self.backup_dir or self.data_dir / "backups"

    def store_config(self, url: str | None = None) -> StoreConfig:
        url = url or self.db_url or _EMBEDDED
        return StoreConfig(
            url=f"surrealkv://{self.data_dir / 'store'}" if url == _EMBEDDED else url,
            namespace=self.db_namespace,
            prefix=self.db_prefix,
            user=self.db_user,
            password=self.db_pass,
            token=self.db_token,
            pool_size=self.db_pool_size,
            data_dir=self.data_dir,
        )


SECRET_VARIABLES = frozenset(PREFIX + field.name.upper() for field in attrs.fields(Settings) if not field.repr)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


_converter = structuring.make_converter()
_converter.register_structure_hook(Path, lambda value, _: Path(str(value).strip()).expanduser().resolve())


def _read(field: "attrs.Attribute[Any]", variables: Mapping[str, str], source: str, value: Any) -> Any:
    try:
        if field.name == "db_url" and str(value).startswith(_EMBEDDED):
            value = _EMBEDDED + expand_path(value.removeprefix(_EMBEDDED), variables)
        elif field.name in _PATHS and isinstance(value, str):
            value = expand_path(value.strip(), variables)
        read = _converter.structure(
            value.strip() if isinstance(value, str) and field.repr else value, field.type or str
        )
        if (bounds := field.metadata["bounds"]) and not bounds[0] <= read <= bounds[1]:
            raise ValueError(f"must be from {bounds[0]} to {bounds[1]}, not {quoted(value)}")
        if proper := field.metadata["proper"]:
            read = proper(read)
    except (ValueError, RuntimeError, OSError) as problem:
        raise Misconfigured(f"{source} {problem}.") from None
    return read


def store_mark(settings: Settings) -> str:
    """A hash that tells stores apart without revealing where they are."""
    config = settings.store_config()
    return digest(f"{config.url.rpartition('@')[2].partition('?')[0]} {config.namespace} {config.prefix}")[:16]
