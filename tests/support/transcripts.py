"""Writes transcripts in the shapes that the real clients gave them."""

import json
from datetime import UTC, datetime, timedelta

REFUSED = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, "
    "the new_string was NOT written to the file). "
)


class Transcript:
    """Each method adds lines, a second apart, and returns the transcript."""

    def __init__(self):
        self.lines, self.seconds, self.prompts = [], 0, []

    def add(self, **line):
        self.seconds += 1
        at = datetime(2026, 12, 1, tzinfo=UTC) + timedelta(seconds=self.seconds)
        self.lines.append({"timestamp": at.isoformat(), **line})
        return self

    def wait(self, seconds):
        self.seconds += seconds
        return self

    def turn(self, question, answer):
        return self.ask(question).say(answer)

    def data(self):
        return "".join(f"{json.dumps(line, ensure_ascii=False)}\n" for line in self.lines).encode()


class ClaudeCode(Transcript):
    client, parent, call_id = "claude-code", None, None

    def link(self, **line):
        uuid = f"u{len(self.lines)}"
        self.add(**{"uuid": uuid, "parentUuid": self.parent, "sessionId": "one", "cwd": "/p", **line})
        self.parent = uuid
        return self

    def under(self, parent):
        self.parent = parent
        return self

    def user(self, content, **more):
        return self.link(type="user", message={"content": content}, **more)

    def ask(self, text):
        self.prompts.append(self.parent)
        return self.user(text, turnPosition={"turnIndex": len(self.prompts)})

    def say(self, text):
        return self.link(type="assistant", message={"content": [{"type": "text", "text": text}]})

    def call(self, tool="Bash", **arguments):
        self.call_id = f"c{len(self.lines)}"
        block = {"type": "tool_use", "id": self.call_id, "name": tool, "input": arguments}
        return self.link(type="assistant", message={"content": [block]})

    def result(self, text="", is_error=False, **more):
        block = {"type": "tool_result", "tool_use_id": self.call_id, "content": text, "is_error": is_error}
        return self.user([block], **more)

    def edit(self, path):
        return self.call("Write", file_path=path).result()

    def choose(self, question, answer):
        return self.call("AskUserQuestion").result(toolUseResult={"answers": {question: answer}})

    def interject(self, text, **more):
        return self.link(type="attachment", attachment={"type": "queued_command", "prompt": text, **more})

    def queue(self, operation, **more):
        return self.add(type="queue-operation", operation=operation, **more)

    def interrupt(self):
        return self.user("[Request interrupted by user]")

    def hook(self, text):
        return self.user(f"Stop hook feedback:\n{text}", isMeta=True)

    def notify(self, call=None):
        started_by = f"<tool-use-id>{call or self.call_id}</tool-use-id>"
        return self.user(f"<task-notification>\n{started_by}\n</task-notification>\nRead the output file: /x")

    def compact(self):
        self.link(type="system", subtype="compact_boundary", parentUuid=None, logicalParentUuid=self.parent)
        return self.user("A summary", isCompactSummary=True)

    def rewind(self, turns):
        self.parent = self.prompts[-turns]
        del self.prompts[-turns:]
        return self

    def name(self, title, by_hand=False):
        return self.add(type="custom-title", customTitle=title) if by_hand else self.add(type="ai-title", aiTitle=title)


class Codex(Transcript):
    client = "codex"

    def __init__(self, **meta):
        super().__init__()
        self.add(type="session_meta", payload={"id": "one", "cwd": "/p", **meta})
        self.turn_id = None

    def item(self, **payload):
        return self.add(type="response_item", payload=payload)

    def event(self, kind, **payload):
        return self.add(type="event_msg", payload={"type": kind, **payload})

    def user(self, text):
        metadata = {"internal_chat_message_metadata_passthrough": {"turn_id": self.turn_id}}
        return self.item(type="message", role="user", content=[{"text": text}], **metadata)

    def ask(self, text):
        self.turn_id = f"t{len(self.lines)}"
        return self.event("task_started").interject(text)

    def interject(self, text):
        self.prompts.append(text)
        return self.user(text)

    def say(self, text):
        return self.item(type="message", role="assistant", content=[{"text": text}])

    def edit(self, path):
        self.item(type="custom_tool_call", call_id="c")
        return self.event("patch_apply_end", changes={path: {}}, success=True)

    def choose(self, question, *answers, **more):
        arguments = json.dumps({"questions": [{"id": "q", "question": question, **more}]})
        self.item(type="function_call", name="request_user_input", call_id="c", arguments=arguments)
        output = json.dumps({"answers": {"q": {"answers": answers}}})
        return self.item(type="function_call_output", call_id="c", output=output)

    def interrupt(self):
        return self.event("turn_aborted")

    def hook(self, text):
        return self.user(f'<hook_prompt hook_run_id="stop:0">{text}</hook_prompt>')

    def notify(self):
        return self.user("<subagent_notification>{}</subagent_notification>")

    def rewind(self, turns):
        del self.prompts[-turns:]
        return self.event("thread_rolled_back", num_turns=turns)


class Gemini(Transcript):
    client, question = "gemini", ""

    def __init__(self):
        super().__init__()
        self.add(sessionId="one", projectHash="0")

    def message(self, kind, content, **more):
        return self.add(id=f"m{len(self.lines)}", type=kind, content=content, **more)

    def ask(self, text):
        self.question = text
        self.prompts.append(f"m{len(self.lines)}")
        return self.message("user", [{"text": text}])

    def say(self, text):
        return self.message("gemini", text)

    def call(self, tool, output="", **arguments):
        result = [{"functionResponse": {"response": {"output": output}}}]
        call = {"name": tool, "args": arguments, "status": "success", "result": result}
        self.say("")
        self.lines.append({**self.lines[-1], "toolCalls": [call]})
        return self.message("user", result)

    def edit(self, path):
        return self.call("write_file", file_path=path)

    def choose(self, question, answer):
        return self.call("ask_user", json.dumps({"answers": {"0": answer}}), questions=[{"question": question}])

    def interject(self, text):
        hint = f"User steering update:\n<user_input>\n{text}\n</user_input>\nInternal instruction: Re-evaluate"
        return self.message("user", [{"text": hint}, {"functionResponse": {}}])

    def interrupt(self):
        return self.message("info", "Request cancelled.")

    def hook(self, text):
        return self.message("user", [{"text": text}], displayContent=[{"text": self.question}])

    def notify(self):
        return self.message("user", "Background execution update:\n<background_output>\nok\n</background_output>")

    def rewind(self, turns):
        self.add(**{"$rewindTo": self.prompts[-turns]})
        del self.prompts[-turns:]
        return self

    def name(self, title, **_):
        return self.add(**{"$set": {"summary": title}})


WRITERS = (ClaudeCode, Codex, Gemini)
