"""Reads a Postgres URL as hosting services hand them out."""

import difflib
import logging
import re
from typing import Any
from urllib.parse import unquote

import psycopg
from psycopg import pq
from psycopg.conninfo import conninfo_to_dict

from memport.ports import Misconfigured, StoreConfig

log = logging.getLogger("memport")

# As libpq reads it: a password may hold a question mark.
_BEFORE_AND_AFTER_QUERY = re.compile(r"((?:\w+://[^@/]*@)?[^?]*)(?:\?(.*))?", re.DOTALL)
# What node-postgres, and so the TypeScript mem-port, calls libpq's options.
_RENAMED = {"sslmode=no-verify": "sslmode=require", "ssl=true": "sslmode=require", "ssl=false": "sslmode=disable"}


def connection_options(config: StoreConfig) -> dict[str, Any]:
    url, query = _BEFORE_AND_AFTER_QUERY.fullmatch(config.url).groups("")  # type: ignore[union-attr]
    known = "&".join(_libpq_parameters(query.split("&")))
    try:
        given = conninfo_to_dict(user=config.user, password=config.password)
        given |= conninfo_to_dict(f"{url}?{known}" if known else url)
    except psycopg.Error:
        raise _malformed() from None
    # An unescaped '@' would leave part of the password in the host.
    if "@" in str(given.get("host")) or not str(given.get("port", 0))[:1].isdigit():
        raise _malformed()
    # Of several hosts, libpq would otherwise settle for a standby.
    return {"target_session_attrs": "read-write"} | given if "," in str(given.get("host")) else given


def _libpq_parameters(parameters: list[str]) -> list[str]:
    """Leaves out those of other clients, such as pgbouncer=true, unless that could weaken what was asked for."""
    keywords = [option.keyword.decode() for option in pq.Conninfo.get_defaults()] + ["requiressl"]
    known = []
    for parameter in (_RENAMED.get(one, one) for one in parameters if one):
        name, equals, _ = parameter.partition("=")
        name = unquote(name)
        if name in keywords:
            known.append(parameter)
        elif not (equals and name.replace("-", "_").isidentifier()):
            raise _malformed()
        elif (close := difflib.get_close_matches(name.lower(), keywords, 1, 0.85)) or name.lower().startswith("ssl"):
            raise Misconfigured(
                f"The database URL has the parameter {name}, which Postgres does not know. "
                f"Did you mean {close[0] if close else 'sslmode'}?"
            )
        else:
            log.info("The database URL's parameter %s is for another client, and is ignored.", name)
    return known


def _malformed() -> Misconfigured:
    """The error for a URL that cannot be read. libpq's own would quote the password."""
    return Misconfigured(
        "The database URL must look like postgres://user:password@host:5432/database, "
        "with special characters percent-encoded."
    )
