"""Words an error for a person at a terminal, with the flag or command that helps."""

import shlex

import click

from memport.domain.model.errors import MemportError

# By the error's code.
_ADVICE = {
    "damaged": "Run: mem-port repair",
    "empty_source": "Check --from.",
    "files_lost": "If they were deleted on purpose, pass --missing archive. To write them again, --missing restore.",
    "foreign_folder": "Name a folder of its own, or pass --adopt.",
    "has_leftovers": "To hand them over, pass --adopt. To start empty, choose another name, or delete that library.",
    "library_taken": "Choose another name, or delete that library first.",
    "other_librarys_folder": "Check --library-id. If that is meant, pass --join; with --dry-run it lists all.",
    "source_changed": "Stop its daemons, then run again with --resume.",
    "target_has_accounts": "Choose an empty one, or copy one --library-id.",
    "target_has_library": "Choose an empty target, or pass --resume if a copy of the same source was cut short.",
    "unauthenticated": "Here, pass --key or set MEM_PORT_API_KEY.",
    "unknown_entity": "mem-port search --kinds entity lists them.",
    "unknown_library": "mem-port libraries lists them.",
    "would_replace": "Pass --overwrite; what it replaces is backed up first.",
}


def command_line(*words: str) -> str:
    """A command that reaches the same store or daemon as the running one. It never holds a key."""
    given = click.get_current_context().params
    flags = [(f"--{name.replace('_', '-')}", given.get(name)) for name in ("url", "port", "data_dir")]
    return shlex.join(["mem-port", *words, *(word for flag in flags if flag[1] is not None for word in map(str, flag))])


def explain(error: MemportError, command: click.Command | None = None) -> str:
    """A field is called by the command's flag for it, if there is one."""
    flags = {one.name: one.opts[0] for one in command.params if isinstance(one, click.Option)} if command else {}
    return (
        f"{error.sentence(error.field and flags.get(error.field, error.field))} {_ADVICE.get(error.code, '')}".strip()
    )
