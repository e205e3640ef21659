"""What a large request of small values costs the daemon in memory, at each route that reads JSON."""

import json
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks import report
from memport.adapters.sync import wire
from memport.domain.model import limits
from memport.entrypoints.client.protocol import PROTOCOL
from tests.support.daemon import Daemon
from tests.support.tools import bundle_of

HEADERS = {"accept": "application/json, text/event-stream", "content-type": "application/json", "library-id": "main"}
MOST_MB = 200
BUNDLE = bundle_of("ROWS")
ARGUMENTS = {"name": "import_library", "arguments": {"bundle": BUNDLE}}
AROUND = {
    "/mcp": {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": ARGUMENTS},
    "/client": {"protocol": PROTOCOL, "command": "import_library", "arguments": {"bundle": BUNDLE}},
    "/import": BUNDLE,
    "/sync/changes": {"protocol": wire.PROTOCOL, "parcel": {"entries": "ROWS", "last_adr_number": 0}},
}
# Each with how much it counts towards the limit on values.
ROWS = {"{}": 4, '{"a":1}': 5, "[]": 4, "0": 1, '"ab"': 1}


def bodies(route):
    """Of 20 MB: as many rows as fit, and as many as the limit lets through, with a long text to make up the size."""
    most = limits.REQUEST_VALUES if route in ("/mcp", "/client") else 20 * 10**6 // limits.BYTES_PER_VALUE
    for row, weight in ROWS.items():
        for count in (20 * 10**6 // (len(row) + 1), most // weight - 100):
            rows = f"{row}," * count
            rows += f'"{"x" * (20 * 10**6 - len(rows))}"'
            yield json.dumps(AROUND[route]).replace('"ROWS"', f"[{rows}]").encode()


def peak_of(process, send):
    with ThreadPoolExecutor(1) as pool:
        sending, peak = pool.submit(send), 0
        while not sending.done():
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.002)
    return peak, sending.result()


def main():
    worst = 0
    for route in AROUND:
        with tempfile.TemporaryDirectory() as folder, Daemon(Path(folder, "data")) as daemon:
            process = psutil.Process(daemon.process.pid)
            daemon.wire()("save_memory", content="Warm")
            resting = process.memory_info().rss
            with daemon.http(headers=HEADERS) as http:
                answers = [peak_of(process, lambda: http.post(route, content=body)) for body in bodies(route)]  # noqa: B023
        over = [(peak - resting) / 1e6 for peak, _ in answers]
        refused = max(answer.elapsed.total_seconds() for _, answer in answers if answer.status_code == 413)
        report.row(route, f"{max(over):.0f} MB over rest", f"a 413 within {refused:.2f} s")
        worst = max(worst, *over)
    raise SystemExit(worst >= MOST_MB)


if __name__ == "__main__":
    main()
