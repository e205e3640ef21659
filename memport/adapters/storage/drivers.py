"""Finds the driver for a URL's scheme among the installed `memport.drivers` entry points."""

from functools import cache
from importlib.metadata import EntryPoints, entry_points

from memport.adapters.system import installing
from memport.domain.model.release import DISTRIBUTION
from memport.ports import Misconfigured, StoreConfig, StoreProvider


@cache
def installed() -> EntryPoints:
    """Finding them reads a file of every installed package."""
    return entry_points(group="memport.drivers")


async def connect(config: StoreConfig) -> StoreProvider:
    scheme, separator, _ = config.url.partition("://")
    scheme = scheme.lower() if separator and scheme.replace("+", "").isalnum() else ""
    matches = {entry.value: entry for entry in installed() if entry.name == scheme}
    if len(matches) > 1:
        raise Misconfigured(f"Two drivers claim {scheme}://: {' and '.join(sorted(matches))}. Uninstall one.")
    if not matches and scheme in ("http", "https"):
        raise Misconfigured(f"Hosted SurrealDB is reached over a WebSocket. Use {scheme.replace('http', 'ws')}://.")
    if not matches:
        known = ", ".join(sorted({f"{entry.name}://" for entry in installed()}))
        raise Misconfigured(f"No driver handles this database URL. It must start with one of {known}.")
    (entry,) = matches.values()
    try:
        driver = entry.load()
    except ImportError as error:
        package = entry.dist.name if entry.dist else "its package"
        fix = f"Install {package}{f'[{entry.extras[0]}]' if entry.extras else ''} from where you got it."
        fix = f"Run: {installing.command_for(entry.extras[0])}" if package == DISTRIBUTION and entry.extras else fix
        raise Misconfigured(f"The {scheme}:// driver needs '{error.name}'. {fix}") from None
    provider: StoreProvider = await driver(config)
    return provider
