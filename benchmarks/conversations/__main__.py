"""The command. Every capture, start and prompt goes through the real hook."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path

from benchmarks import conversations, mixed, report
from benchmarks.conversations import HALVES, lines, read
from benchmarks.hooks import settings_file
from tests.support.daemon import COMMAND, Daemon, environment
from tests.support.parts import wait_for
from tests.support.repositories import repository

# A prompt as short as this is one such as "run the tests".
_ROUTINE_WORDS = 6


def hook(daemon, folder, name, conversation_id, **more):
    event = {"hook_event_name": name, "session_id": conversation_id, "cwd": str(folder), **more}
    flags = ["--library-id", "main", "--capture", "--env-file", settings_file(daemon)]
    done = subprocess.run(
        [*COMMAND, "hook", "claude-code", *flags],
        input=json.dumps(event).encode(),
        capture_output=True,
        check=True,
        env=environment(daemon.data_dir),
    )
    assert not done.stderr, done.stderr
    return json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"] if done.stdout else ""


def capture(daemon, folder, path):
    """The hook leaves a long one to its worker."""
    before = daemon.log.count('tool="capture"')
    hook(daemon, folder, "Stop", path.stem, transcript_path=str(path))
    wait_for(lambda: daemon.log.count('tool="capture"') > before, "the capture")


def flat(text):
    return " ".join(text.replace("&lt;", "<").split())


def given(daemon, scratch, half, together):
    names, results, sizes = HALVES[half], defaultdict(list), []
    folders = {name: scratch / ("all" if together else name) for name in names}
    for folder in set(folders.values()):
        repository(folder, files={folder.name: ""})
    for name, folder in folders.items():
        turns = (line for number, turn in enumerate(read(name)) for line in lines(name, number, turn, folder))
        (path := scratch / f"{name}.jsonl").write_text("".join(turns))
        capture(daemon, folder, path)
    daemon.run("reindex", "--library-id", "main")
    unrelated = mixed.read("prompts")[half.replace("-", "_")]
    for place, (name, folder) in enumerate(folders.items()):
        for turn in (one for one in read(name) if "prompt" in one):
            hook(daemon, folder, "SessionStart", later := f"{name}{turn['n']}")
            text = hook(daemon, folder, "UserPromptSubmit", later, prompt=turn["prompt"])
            sizes.append(len(text.encode()))
            for group in ("Given", f"Given, in {name}"):
                results[group].append(flat(turn["quote"]) in flat(text))
        typed = (one["user"] for one in read(names[place - 1]) if len(one["user"].split()) <= _ROUTINE_WORDS)
        others = {"unrelated prompt": unrelated[place :: len(names)], "routine prompt": list(dict.fromkeys(typed))}
        for kind, prompts in others.items():
            for number, prompt in enumerate(prompts):
                text = hook(daemon, folder, "UserPromptSubmit", f"{name}{kind}{number}", prompt=prompt)
                results[f"No record for a{'n' * (kind[0] == 'u')} {kind}"].append("<stored-memory>" not in text)
    for group, own in sorted(results.items()):
        report.row(group, f"{sum(own)} of {len(own)}", f"{sum(own) / len(own):.0%}")
    report.row("Median size of the answer to a prompt", f"{statistics.median(sizes):,.0f} bytes")


def cost(daemon, scratch, rounds=10):
    """A short and a long conversation take turns, each with the same new text and 50 kB of tool output a turn."""
    folder, texts = repository(scratch / "cost"), cycle(one for name in HALVES["tuning"] for one in read(name))
    counts, seconds = {}, defaultdict(list)

    def append(name, turns):
        with (path := scratch / f"{name}.jsonl").open("a") as file:
            for turn in turns:
                counts[name] = counts.get(name, 0) + 1
                file.writelines(lines(name, counts[name] - 1, turn, folder, 50_000))
        started = time.perf_counter()
        capture(daemon, folder, path)
        return time.perf_counter() - started

    append("long", islice(texts, 499 - rounds // 2))
    daemon.run("reindex", "--library-id", "main")
    for number in range(rounds):
        append(short := f"short{number}", islice(texts, 4))
        turn = next(texts)
        seconds[5].append(append(short, [turn]))
        seconds[500].append(append("long", [turn]))
    early, late = (statistics.median(seconds[number]) for number in (5, 500))
    report.row(
        "Capturing turn 500, against turn 5", f"{late * 1000:.0f} ms, {early * 1000:.0f} ms", f"{late / early:.2f}"
    )


def main():
    parser = argparse.ArgumentParser(description=conversations.__doc__)
    parser.add_argument("--half", choices=HALVES, default="tuning")
    parser.add_argument("--together", action="store_true", help="hold all the conversations in one project")
    parser.add_argument("--only", choices=("given", "cost"))
    options = parser.parse_args()
    # An installed package has its bytecode.
    subprocess.run([sys.executable, "-m", "compileall", "-q", Path(__file__).parents[2] / "memport"], check=True)
    with tempfile.TemporaryDirectory() as scratch, Daemon(Path(scratch, "data"), backup_hours=0) as daemon:
        if options.only != "cost":
            given(daemon, Path(scratch), options.half, options.together)
        if options.only != "given":
            cost(daemon, Path(scratch))


if __name__ == "__main__":
    main()
