"""How many of tidy's findings are right, and how many planted ones it finds.

Each library is 500 model-written records of two projects and of everywhere. Its writer never saw tidy, and labelled the
duplicates, changes, look-alike entities and traps that it planted. Other models, which never saw both records of a
pair, gave the subjects. Tune on `tuning` and `tuning_2`, and keep `held_out` for the end.

`mixed` and `second` are the memories of `benchmarks.mixed`, which were written to test recall. Only their changes are
labelled, and those are worded to share few words with what they replace.
"""
