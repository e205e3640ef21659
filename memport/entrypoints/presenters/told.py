"""The usage log's codes, in a person's words."""

from memport.domain.model.usage import Occasion, Reason
from memport.domain.services.usage.never_given import DAYS_OF_USE, NeverGiven

OCCASIONS: dict[Occasion, str] = {
    "start": "Briefing at the start",
    "compaction": "Briefing after a compaction",
    "asked": "Briefing that the copilot asked for",
    "prompt": "With a prompt",
    "tool": "With a tool call",
    "held": "Before a tool call, which was held back once",
}
REASONS: dict[Reason, str] = {
    "preference": "A standing preference",
    "important": "An important fact",
    "topic": "Matched the briefing's topic",
    "task": "An open task",
    "decision": "A live decision",
    "episode": "A recent episode",
    "subject": "Only named, in the table of subjects",
    "named": "Named in the prompt",
    "words": "Matched the prompt by its words",
    "cue": "Matched the prompt by a cue or its subject",
    "meaning": "Matched the prompt by meaning",
    "replaceable": "The prompt read like a correction of it",
    "rule": "The rule for",
    "newer": "Newer than another on its subject that was given",
}
CLIENTS = {
    "claude-code": "Claude Code",
    "codex": "Codex",
    "cursor": "Cursor",
    "gemini": "Gemini CLI",
    "vscode": "VS Code",
    "": "An MCP client",
}
OFF = "The usage log is off: MEM_PORT_USAGE_LOG_DAYS is 0."


def period(found: NeverGiven, log_days: float) -> str:
    """What the list stands for, or why it cannot have anything yet."""
    chance = f"{DAYS_OF_USE} days on which copilots worked in its project"
    if not log_days:
        return OFF
    if log_days < DAYS_OF_USE:
        return f"A record must have been through {chance}, and MEM_PORT_USAGE_LOG_DAYS keeps only {log_days:g}."
    if found.since is None or found.days_seen < DAYS_OF_USE:
        return f"It is too early to tell. A record must have been through {chance}, and the log has {found.days_seen}."
    count = {0: "No record has", 1: "This record has"}.get(found.total, "These records have")
    partly = " Some were not judged, since too much of the library has changed lately." * found.is_partial
    return (
        f"{count} gone unused since {found.since[:10]}: neither given to a copilot nor recalled by one. A record "
        f"counts once it has stood unchanged through {chance}.{partly} Use on another machine that syncs this library "
        "is not seen here."
    )
