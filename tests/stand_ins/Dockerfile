# Stand-ins for official images, for machines that can pull none. scripts/build-stand-ins fills the context.
# Each has the entry point, user, ports, volumes and stop signal of the image that it names.

FROM scratch AS debian
ADD debian.tar /
ENV PATH=/usr/local/bin:/usr/local/sbin:/usr/sbin:/usr/bin:/sbin:/bin

# python:3.12-slim-bookworm
FROM debian AS python
COPY python /usr/local
ENV LANG=C.UTF-8
CMD ["python3"]

# pgvector/pgvector:0.8.1-pg17
FROM debian AS postgres
# The locale matters: its order of text is not that of code points, which the driver must not depend on.
RUN groupadd --system --gid 999 postgres \
    && useradd --system --uid 999 --gid 999 --home-dir /var/lib/postgresql postgres \
    && install -d -o postgres -g postgres -m 1777 /var/lib/postgresql /var/lib/postgresql/data
COPY locale /usr/lib/locale
COPY postgres /usr/lib/postgresql/17
COPY postgres-entrypoint.sh /usr/local/bin/docker-entrypoint.sh
ENV PATH=$PATH:/usr/lib/postgresql/17/bin LANG=en_US.utf8 PGDATA=/var/lib/postgresql/data
VOLUME /var/lib/postgresql/data
EXPOSE 5432
STOPSIGNAL SIGINT
ENTRYPOINT ["docker-entrypoint.sh"]
CMD ["postgres"]

# surrealdb/surrealdb:v3.2.5, which has no shell
FROM scratch AS surrealdb
COPY surrealdb /
COPY --chown=65532:65532 empty /data
COPY --chown=65532:65532 empty /logs
ENV SURREAL_BIND=0.0.0.0:8000
USER 65532
VOLUME /data /logs
ENTRYPOINT ["/surreal"]

# caddy:2.11.2
FROM debian AS caddy
COPY caddy/bin/caddy /usr/bin/caddy
# The official image is Alpine, whose wget is BusyBox's.
RUN ln -s /bin/busybox /usr/bin/wget
ENV XDG_CONFIG_HOME=/config XDG_DATA_HOME=/data
EXPOSE 80 443 443/udp 2019
WORKDIR /srv
CMD ["caddy", "run", "--config", "/etc/caddy/Caddyfile", "--adapter", "caddyfile"]
