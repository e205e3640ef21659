"""Model-written SKILL.md files, in the shapes that public ones have."""

import yaml

BODY = "# Deploy\n\n1. Merge\n\n---\n\n2. Tag"
LIMITED = """name: deploy
description: Ship it
allowed-tools: Read, Grep, Bash(git add:*)
disable-model-invocation: true
license: Apache-2.0"""
FRONT_MATTERS = {
    "limited": LIMITED,
    "types": """name: deploy
description: 'It''s for shipping'
zip: "02134"
octal: 02134
version: 1.10
release: "1.10"
answer: "true"
user-invocable: False
norway: no
retries: 3
port: '8080'
added: 2026-03-25
checked: "2026-03-25"
nothing:
none: ~
blank: ""
tagged: !!str 12
emoji: 📊""",
    "order and comments": """license: MIT  # see LICENSE
# Shown in the menu.
description: >
  Ship it

name: deploy
allowed_tools: [Read, "Bash(git *)"]
allowed-tools:
- Read   # to look
- Grep""",
    "nested": """name: deploy
description: "Ship it\\n"
metadata: {"bot": {"emoji": "🚀", "always": true, "bins": ["git"], "level": 2}}
hooks:
  PreToolUse:
    - matcher: "Bash"
      hooks:
        - type: command
          timeout: 30
          command: |
            ./check.sh "$FILE"

              # indented
            ---
          once: true
notes: >-
  One.

  Two.
empty: []""",
    "keys like ours": """id: 7
name: deploy
description: Ship it
tags: ops,release
source: community
created: 2025-01-02
status: draft
author: Ann
project: apollo
subject: physics
cues: {a: b}
entities: [api]
attributes: [fast, safe]
exact: yes
updated_at: soon
imported_from: another tool""",
    "tags and paths": "name: deploy\ndescription: Ship it\npaths: src/*.{c,h}\ntags: [ops, 2024]\nsource: import",
    "anchors": "name: deploy\ndescription: Ship it\ntools: &tools [Read]\nallowed-tools: *tools",
}


def skill_text(front_matter, body=BODY):
    return f"---\n{front_matter}\n---\n\n{body}\n"


def write_skill(folder, front_matter, body=BODY):
    (folder / "deploy").mkdir(parents=True, exist_ok=True)
    (folder / "deploy/SKILL.md").write_text(skill_text(front_matter, body), "utf-8")
    return folder / "deploy/SKILL.md"


def keys_in(text):
    """As PyYAML reads them."""
    return yaml.safe_load(text[4:].partition("\n---\n")[0] + "\n")


def without_notes(text):
    return "".join(line for line in text.splitlines(keepends=True) if not line.startswith("# memport."))
