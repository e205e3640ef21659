"""Recall in a mixed library: one developer's short memories and dated episodes, among real ADRs, skills and notes.

The memories and episodes are model-written, and the questions model-labelled. The questions were written before any
search was run, and each kind is dealt alternately into two halves. Tune on tuning.json; keep held_out.json for the end.
prompts.json has prompts on other subjects, also model-written, in the same two halves.

The documents are other people's and are not in this repository. Clone each repository of sources.json into one
folder, under its own name, at the commit given there:

    git clone https://github.com/alphagov/govuk-aws documents/govuk-aws
    git -C documents/govuk-aws checkout COMMIT
    python -m benchmarks.mixed documents
"""

import json
from pathlib import Path


def read(name):
    return json.loads(Path(__file__).with_name(f"{name}.json").read_text("utf-8"))
