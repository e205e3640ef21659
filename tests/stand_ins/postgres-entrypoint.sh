#!/bin/bash
# The first start makes the user and the database. Meanwhile a temporary server answers on the socket alone.
set -euo pipefail
[ "$1" = postgres ] || exec "$@"
if ((EUID == 0)); then
  chown -R postgres "$PGDATA"
  chmod 700 "$PGDATA"
  exec setpriv --reuid postgres --regid postgres --clear-groups "$0" "$@"
fi
if [ ! -s "$PGDATA/PG_VERSION" ]; then
  user=${POSTGRES_USER:-postgres}
  database=${POSTGRES_DB:-$user}
  : "${POSTGRES_PASSWORD:?The first start needs a password}"
  initdb --username "$user" --pwfile <(printf '%s\n' "$POSTGRES_PASSWORD") --auth trust
  echo "host all all all scram-sha-256" >>"$PGDATA/pg_hba.conf"
  echo "listen_addresses = '*'" >>"$PGDATA/postgresql.conf"
  pg_ctl --wait --options "-c listen_addresses=''" start
  [ "$database" = postgres ] || createdb --username "$user" "$database"
  pg_ctl --wait --mode fast stop
fi
exec "$@"
