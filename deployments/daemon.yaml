# The daemon's service, which the Compose files extend. docs/deployment.md explains the variables.
services:
  memport:
    build:
      context: ..
      dockerfile: deployments/Dockerfile
      # Each is passed on only if it is set.
      args:
        - PYTHON_IMAGE
        - PIP_INDEX_URL
        - PIP_DEFAULT_TIMEOUT
        - HF_ENDPOINT
        - HF_HUB_DISABLE_XET
        - HF_HUB_DOWNLOAD_TIMEOUT
        - HF_HUB_ETAG_TIMEOUT
      secrets: [ca]
    # On loopback only: a proxy that speaks TLS goes in front.
    ports: ["127.0.0.1:${HOST_PORT:-8787}:8787"]
    environment:
      MEM_PORT_DB_USER: memport
      MEM_PORT_DB_PASS: ${DB_PASSWORD:?Set DB_PASSWORD}
      MEM_PORT_ADMIN_PASSWORD: ${ADMIN_PASSWORD:?Set ADMIN_PASSWORD}
      MEM_PORT_PUBLIC_URL: ${PUBLIC_URL:-}
      MEM_PORT_TRUSTED_PROXIES: ${TRUSTED_PROXIES:-0}
    volumes: ["backups:/data"]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # Longer than the two minutes that the daemon gives calls in flight.
    stop_grace_period: 2m30s
    restart: unless-stopped
