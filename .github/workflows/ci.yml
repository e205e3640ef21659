name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    # Docker runs here, so the tests start real SurrealDB and pgvector servers from tests/compose.yaml.
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: bash .ci/run

  image:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: docker build --file deployments/Dockerfile --tag memport .
      - name: The image serves with no download
        run: |
          docker run --detach --publish 127.0.0.1:8787:8787 --env MEM_PORT_AUTH=off --env HF_HUB_OFFLINE=1 memport
          curl --fail --retry 30 --retry-delay 2 --retry-all-errors http://127.0.0.1:8787/readyz
          scripts/smoke.sh
