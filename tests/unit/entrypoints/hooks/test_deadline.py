import threading
import time

import pytest

from memport.entrypoints.hooks.deadline import Deadline, Late


def test_a_miss_names_the_whole_limit_however_much_of_it_the_start_took():
    finish = threading.Event()
    with pytest.raises(Late, match="within 8 s"):
        Deadline(8, started=time.time() - 7.99).run(finish.wait)
    finish.set()


def test_work_that_ends_in_time_gives_its_result_or_its_error():
    deadline = Deadline(600, started=time.time())
    assert deadline.run(lambda: "briefing") == "briefing"
    with pytest.raises(KeyError):
        deadline.run({}.popitem)
