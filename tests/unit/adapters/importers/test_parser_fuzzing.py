"""Seeded random input. A parser gives a result that can be stored, or refuses with InvalidInput."""

import json
import random
from collections import Counter

from memport.adapters.copilots import jsonc
from memport.adapters.copilots.catalog import CLIENTS
from memport.adapters.exporters.bundle import bundle_parts
from memport.adapters.formats.dates import read_date
from memport.adapters.importers.detection import read_path, read_upload
from memport.domain.model import times
from memport.domain.model.errors import InvalidInput
from tests.integration.adapters.importers.test_file_readers import NOW
from tests.support.client_files import merge_server, read_servers

ROUNDS = 120
DATES = [
    *"-/.,: T0",
    "2020",
    "31",
    "02",
    "1",
    "13",
    "9999",
    "0000",
    "٣",
    "²",
    "may",
    "de",
    "pm",
    "Mon, ",
    "+23:59",
    "1e9",
]
MARKDOWN = [
    *DATES,
    *"\n\n\n|[]()#*>\"'{}!?&→\0\t\x0c\x85\u2028\u0301",
    *("---\n", "\n## Status\n", "\n## Decision\n", "\n# ", "\n## Title\n", "\n## Date\n", "```\n", "<!--", "-->", "~~"),
    *(
        "\nstatus: ",
        "\ndate: ",
        "\ntitle: ",
        "\ntags: ",
        "\nname: ",
        "\nexact: ",
        "\nsupersedes: ",
        "\ncreated: ",
        "\n- ",
    ),
    *("\nattributes: ", "\nentities: ", '"\\ud800"', '"\\U99999999"', "null", "!!x ", "&a ", "*a", "? ", "%YAML 9.9\n"),
    *(
        "accepted",
        "not ",
        "superseded by ",
        "supersedes ",
        "ersetzt",
        " and ",
        " to ",
        "ADR-2",
        "[a](0002-b.md)",
        "[[]]",
    ),
    *("\n|Status|Date|\n|-|-|\n", "01/02/2020", "20200230", "**", "[x]()", "http://", "/..", "%ff"),
]
JSONC = [*'{}[],:"\\\n 1', "//", "/*", "*/", '"a"', '"mcpServers"', '"memport"', "null", '"a":{},', '"mcpServers":{},']
TOML = [
    *(
        "a = 1\n",
        "[a]\n",
        "[[a]]\n",
        "[a.b]\n",
        "[mcp_servers]\n",
        "[mcp_servers.memport]\n",
        "[[mcp_servers.memport]]\n",
    ),
    *("[mcp_servers.memport.url]\n", "[mcp_servers.b]\n", "mcp_servers.b.c = 1\n", "mcp_servers = {}\n", "# c\n", "["),
    *("mcp_servers = []\n", "memport = 1\n", "memport.url = 1\n", "memport = {url = [1]}\n", "url = 'x'\n", "b = 1"),
]


def texts(pieces, rounds, longest):
    chance = random.Random(12)
    return ("".join(chance.choices(pieces, k=chance.randint(1, longest))) for _ in range(rounds))


def test_any_markdown_is_read_or_refused(tmp_path):
    frames = [
        "{}",
        "---\n{}\n---\n## Decision\nd",
        "# T\n## Status\n{}\n## Decision\nd",
        "# T\nDate: {}\n## Decision\nd",
    ]
    (tmp_path / "0002-b.md").write_text("## Decision\nd")
    outcomes = Counter()
    for turn, text in enumerate(texts(MARKDOWN, ROUNDS, 14)):
        for name in ("0001-a.md", "SKILL.md"):
            (tmp_path / name).write_text(frames[turn % 4].replace("{}", text), "utf-8")
        try:
            reading = read_path(tmp_path, NOW)
        except InvalidInput:
            outcomes["refused"] += 1
            continue
        outcomes["read"] += 1
        stored = read_upload(b"".join(bundle_parts(reading.snapshot)), "bundle", NOW).snapshot.records
        assert set(stored) == set(reading.snapshot.records), text
        assert sum(one.kind != "entity" for one in stored) + reading.left_out == 3, text
        assert "\n".join(reading.notes).encode()
    assert outcomes["read"] > outcomes["refused"]


def test_any_date_is_read_or_refused():
    for text in texts(DATES, 10 * ROUNDS, 7):
        try:
            moment = read_date(text)
        except ValueError as problem:
            assert "must be a date" in str(problem) or "could be day first" in str(problem), text
        else:
            assert times.parse(moment) == moment


def test_comments_and_commas_never_change_what_plain_json_says():
    for text in texts(JSONC, ROUNDS, 8):
        assert jsonc.loads(f"/* a */ [{json.dumps(text)}, // b\n]") == [text]


def test_any_settings_file_is_edited_or_left_as_it_is(tmp_path):
    for client, pieces, frame in (("gemini", JSONC, "{{{}}}"), ("codex", TOML, "{}")):
        for turn, text in enumerate(map(frame.format, texts(pieces, ROUNDS // 4, 4))):
            path = tmp_path / f"{client}{turn}"
            path.write_text(text)
            try:
                merge_server(CLIENTS[client], path, "memport", {"url": "http://a"})
            except InvalidInput:
                assert path.read_text() == text
            else:
                assert read_servers(CLIENTS[client], path)["memport"]["url"] == "http://a", text
