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
    runs-on: ubuntu-24.04
    timeout-minutes: 75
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
      # The tests that crash a SurrealDB server, or put TLS on it, start its own program.
      - uses: actions/cache@v4
        with:
          path: ~/.cache/memport
          key: surreal-${{ runner.arch }}-${{ hashFiles('tests/surreal_server/**') }}
      # npm, Docker and the official images are all in reach here, so nothing may be left out.
      - run: bash .ci/run --require-all

  smoke:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python -m pip install ".[postgres]"
      - name: It serves, saves, finds and connects a client
        run: |
          mem-port serve &
          curl --fail --retry 60 --retry-delay 2 --retry-all-errors http://127.0.0.1:8787/ready
          sh scripts/smoke.sh
          mem-port import --library-id team --in tests/fixtures/team.memport.json
          mem-port search --library-id team "why don't we use Kafka?" | grep ADR-0004
          mem-port connect codex --library-id team --write
          mem-port doctor
