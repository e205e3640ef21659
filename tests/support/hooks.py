"""A hook has a deadline, and a busy machine can make it miss that. Only benchmarks judge how long it takes."""

import re

from tests.support.parts import wait_for

_LATE = re.compile(r"mem-port: The daemon did not answer within \d+ s\.\n")


def in_time(hook):
    """Calls a function that runs a hook, and again if that gave up with nothing to show."""

    def answered():
        done = hook()
        done.stderr, is_late = _LATE.subn("", done.stderr)
        return done if done.stdout or not is_late else None

    return wait_for(answered, "a hook to be in time")
