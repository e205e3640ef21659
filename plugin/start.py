"""Runs the installed program, or stands in for it while it is installed. Every hook starts here, so it imports little.

This folder runs on any Python from 3.8 on, with its standard library alone.
"""

# ruff: noqa: PTH110
import fcntl
import os
import sys

from place import FOLDER, IN_USE, READY


def hold_program() -> None:
    """Until this process ends, through an exec too."""
    try:
        lock = os.open(IN_USE, os.O_RDWR | os.O_CREAT, 0o600)
        os.set_inheritable(lock, True)
        fcntl.flock(lock, fcntl.LOCK_SH)
    except OSError:
        # Nothing is installed yet.
        pass


if __name__ == "__main__":
    task, client = sys.argv[1:]
    if task == "hook":
        hold_program()
    if os.path.exists(READY) and sys.executable.startswith(FOLDER):
        try:
            from memport.entrypoints.cli.main import main
        except ImportError:
            pass
        else:
            sys.argv = ["mem-port", "plugin", task, client]
            main()
    import stand_in

    stand_in.main(task, client)
