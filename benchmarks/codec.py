"""Why `memport.ports.codec` uses msgspec: its main jobs beside the standard library, in CPU time and peak memory."""

import argparse
import json
import time
import tracemalloc

import numpy as np

from benchmarks import corpus, report
from memport.ports import codec

ROUNDS = 5


def seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def peak_bytes(work):
    tracemalloc.start()
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak


def compare(job, ours, standard):
    # In turns, so that the machine's moods hit both alike.
    our_time, their_time = map(min, zip(*((seconds(ours), seconds(standard)) for _ in range(ROUNDS)), strict=True))
    our_peak, their_peak = peak_bytes(ours), peak_bytes(standard)
    report.row(
        job,
        f"{our_time * 1000:.1f} ms",
        f"{their_time / our_time:.1f} ×",
        f"{our_peak / 1e6:.2f} MB",
        f"{their_peak / 1e6:.2f} MB",
    )


def each(work, values):
    for value in values:
        work(value)


def compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=3_000)
    texts, noise = corpus.sentences(parser.parse_args().memories), np.random.default_rng(0)
    rows = [{"ref": f"memory:{number:020}", "content": text, "importance": 0.5} for number, text in enumerate(texts)]
    with_vectors = [row | {"embedding": noise.standard_normal(384, np.float32).tolist()} for row in rows]
    bundle, fields = codec.to_json({"memories": with_vectors}), [sorted(row.items()) for row in rows]
    report.row("", "Time", "The standard library's", "Peak memory", "The standard library's")
    compare(
        f"Read a bundle of {len(bundle) / 1e6:.0f} MB",
        lambda: each(codec.from_json, codec.objects_of(codec.members_of(bundle)["memories"])),
        # It too keeps no row.
        lambda: json.loads(bundle, object_hook=len),
    )
    compare("Write its rows", lambda: each(codec.to_json, with_vectors), lambda: each(compact, with_vectors))
    # The standard library has no MessagePack. JSON is what it would offer a checksum.
    compare("Encode rows for checksums", lambda: each(codec.to_msgpack, fields), lambda: each(compact, fields))
    compare(
        "Indent a reply",
        lambda: codec.indented(json.dumps(rows, ensure_ascii=False)),
        lambda: json.dumps(rows, ensure_ascii=False, indent=2),
    )


if __name__ == "__main__":
    main()
