"""The explorer's forms and lists, through the wire."""

import html
import re
import shlex
from pathlib import Path

import pytest

from memport.adapters.importers.detection import read_path
from memport.domain.model import times
from tests.support.daemon import Daemon, run
from tests.support.explorer import Explorer
from tests.support.panel import SETTINGS, Panel, text_of


def test_with_keys_off_a_form_needs_the_token_and_the_very_same_origin(explorer, daemon):
    form = explorer.form("record", "archive", id=explorer.memory)
    other_port = f"{daemon.url.rpartition(':')[0]}:1"
    for headers in ({"origin": other_port}, {"origin": "null"}, {"sec-fetch-site": "same-site"}):
        assert explorer.post("archive", form, headers).status_code == 403
    with daemon.http() as no_origin:
        assert no_origin.post("/explore/archive", data=form).status_code == 403
    assert [explorer.post("archive", form, csrf=token).status_code for token in ("", "0" * 64)] == [403, 403]
    assert not explorer.wire("get_record", id=explorer.memory)["archived"]
    assert explorer.post("archive", form).status_code == 303
    assert explorer.wire("get_record", id=explorer.memory)["archived"]


def test_every_form_that_is_out_of_date_changes_nothing_and_says_so(explorer):
    wire, memory = explorer.wire, explorer.memory
    adr = explorer.save("save_adr", title="t", context="c", decision="d")
    wire("update_memory", memory_id=memory, importance=0.6)
    version, entity = wire("get_record", id=memory)["versions"][0]["id"], wire("get_entity", name="db")["id"]
    other = explorer.save("save_memory", content="We run Postgres 14")
    forms = {
        "edit": explorer.form("edit", id=memory) | {"content": "typed with care"},
        "new": explorer.form("new", supersedes=memory) | {"content": "typed with care"},
        "archive": explorer.form("record", "archive", id=memory),
        "restore": explorer.form("record", "restore", id=version),
        "supersede": explorer.form("record", "supersede", id=other, like=memory),
        "delete": explorer.form("delete", id=memory),
        "status": explorer.form("record", "status", id=adr),
        "merge": explorer.form("merge", id=entity, into="database"),
        "relate": explorer.form("record", "relate", id=entity) | {"relation_type": "is", "other": "typed with care"},
    }
    wire("update_memory", memory_id=memory, content="We run Postgres 16")
    wire("update_adr", adr_id=adr, decision="another")
    wire("save_entity", name="db", summary="changed")
    before = wire("recall", order="changed")
    for action, form in forms.items():
        for seen in (form["seen"], ""):
            refused = explorer.post(action, form, seen=seen)
            assert refused.status_code == 409 and "out of date, so nothing was changed" in refused.text, action
            assert ("typed with care" in refused.text) == ("typed with care" in form.values())
    assert wire("recall", order="changed") == before
    wire("forget", id=memory, hard=True)
    for action in ("edit", "new", "archive"):
        refused = explorer.post(action, forms[action])
        assert refused.status_code == 409 and ("typed with care" in refused.text) == (action != "archive")


def test_bad_input_names_the_field_and_keeps_what_was_typed(explorer):
    explorer.wire("save_skill", name="deploy", description="d", content="c")
    before = explorer.wire("recall")
    for kind, typed, message in [
        ("memory", {"content": " "}, "Content must not be empty"),
        ("memory", {"importance": "2"}, "Importance must be from 0 to 1"),
        ("memory", {"expires_at": "soon"}, "Expires must be a date"),
        ("memory", {"memory_type": "gossip"}, "Type must be"),
        ("memory", {"entity_refs": "x" * 1_001}, "Mentions"),
        ("skill", {"name": "deploy", "description": "d"}, "already has that name"),
        ("entity", {"name": "new", "attributes": "{oops"}, "Attributes must"),
        ("entity", {"name": "DB"}, "already has that name"),
    ]:
        refused = explorer.post(
            "new", explorer.form("new", kind=kind) | {"content": "kept", "summary": "kept"}, **typed
        )
        assert refused.status_code == 400 and message in refused.text, typed
        assert "content" in typed or "\nkept</textarea>" in refused.text
    assert explorer.wire("recall") == before
    for query, message in [({"since": "whenever"}, "From must be a date"), ({"offset": "x"}, "offset must be")]:
        refused = explorer.get("search", author="kept", **query)
        assert refused.status_code == 400 and message in refused.text and 'value="kept"' in refused.text


def test_an_accepted_adr_cannot_be_reworded_by_a_form_either(explorer):
    adr = explorer.save("save_adr", title="t", context="c", decision="d", status="accepted")
    refused = explorer.post("edit", explorer.form("edit", id=adr), decision="another")
    assert refused.status_code == 400 and "only a proposal can be amended" in refused.text


def test_an_episodes_memories_are_paged_both_ways_with_their_total(explorer):
    memories = [{"ref": f"m{n}", "content": f"fact {n}", "sourceEpisodeRef": "e"} for n in range(103)]
    episodes = [{"ref": "e", "title": "Long", "content": "c", "source": "s"}]
    bundle = {"formatVersion": 1, "entities": [], "edges": [], "episodes": episodes, "memories": memories}
    explorer.wire("import_library", bundle=bundle)
    episode = explorer.wire("list_episodes")[0]["id"]
    last = explorer.get("record", id=episode, offset=100).text
    assert "101–103 of 103" in last and "offset=75" in last and 'rel="next"' not in last
    assert "offset=100" in explorer.get("search", kind="memory", offset=5_000).text


def test_a_downloaded_skill_imports_as_the_same_skill(explorer, tmp_path):
    fields = {"name": 'a: "b"\r\nx-header: c', "description": "When: #always", "content": "# Steps\n\n1. Go"}
    download = explorer.get("skill", id=explorer.save("save_skill", **fields))
    assert download.headers["content-disposition"] == 'attachment; filename="SKILL.md"'
    (tmp_path / "SKILL.md").write_bytes(download.content)
    (skill,) = read_path(tmp_path / "SKILL.md", times.parse("2026-12-20")).snapshot.records
    assert {name: getattr(skill, name) for name in fields} == fields


def command_in(response):
    """The first that stores something."""
    lines = re.findall(r'<pre class="command">(.*?)</pre>', re.sub("</?span>", "", response.text))
    words = next(words for line in lines if "setup" not in (words := shlex.split(html.unescape(line))))
    assert Path(words[0]).name == "mem-port"
    return words[1:]


@pytest.mark.slow
def test_the_command_on_an_empty_page_works_and_a_setting_keeps_the_explorer_read_only(tmp_path):
    repository = tmp_path / "repository"
    (repository / "docs" / "adr").mkdir(parents=True)
    (repository / ".git").mkdir()
    (repository / ".git/HEAD").touch()
    (repository / "docs" / "adr" / "0001-go.md").write_text("# 1. Use Go\n\n## Context\n\nc\n\n## Decision\n\nd\n")
    with Daemon(tmp_path / "data") as daemon:
        explorer = Explorer(daemon, "personal")
        for page, expected in [("", "personal"), ("/graph", "Billing"), ("/adrs", "Use Go")]:
            path = f"/explore{page}?library=personal"
            assert run(tmp_path / "elsewhere", *command_in(daemon.get(path)), cwd=repository).returncode == 0
            assert expected in (text := daemon.get(path).text) and 'class="command"' not in text
    with Daemon(tmp_path / "data", explorer_read_only="true") as daemon:
        explorer = Explorer(daemon, "personal")
        page = explorer.get("record", id="ADR-0001").text
        assert "Use Go" in page and 'method="post"' not in page and "/explore/edit" not in page
        assert explorer.get("new").status_code == 403


@pytest.mark.slow
def test_editing_follows_grants_and_names_the_author(tmp_path):
    with Daemon(tmp_path / "data", **SETTINGS) as team:
        panel = Panel(team)
        for name, level in {"it's ours": "read-write", "theirs": "read-only", "closed": None}.items():
            panel.do("workspaces/add", name=name)
            if level:
                panel.do("grants/set", user="root", workspace=name, level=level)
        ours, key = Explorer(team, "it's ours", panel.http, "/admin/explore"), panel.key("root")
        command, form = command_in(ours.get("library")), ours.form("new")
        assert ours.post("new", form, content="long " * 20_000).status_code == 303
        assert run(tmp_path / "elsewhere", *command, api_key=key).returncode == 0
        assert [row["author"] for row in team.wire(ours.library, key)("recall")] == ["root", "root"]
        for library in ("theirs", "closed"):
            for action in ("new", "edit", "archive", "restore", "delete", "status", "supersede", "relate", "merge"):
                assert ours.post(action, form, library=library, content="x").status_code == 403
        assert team.wire("theirs", key)("recall") == []


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        ("memory", {"content": "Twice", "memory_type": "fact", "importance": "0.5", "entities": "db"}),
        ("episode", {"title": "Twice", "content": "c", "source": "s"}),
        ("skill", {"name": "twice", "description": "d", "content": "c"}),
        ("adr", {"title": "Twice", "context": "c", "decision": "d", "status": "proposed"}),
        ("entity", {"name": "Twice", "entity_type": "tool"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_two_clicks_on_save_add_one_record(explorer, kind, typed):
    form = explorer.form("new", kind=kind)
    first, second = (explorer.post("new", form, **typed) for _ in range(2))
    assert (first.status_code, second.status_code, second.headers["location"]) == (303, 303, first.headers["location"])


def test_two_clicks_edit_or_supersede_once_and_mask_unless_told_otherwise(explorer):
    text, fields = "DB_PASSWORD=Zr8mWq41tHb6", {"memory_type": "fact", "importance": "0.5"}
    form = explorer.form("edit", id=explorer.memory)
    for _ in range(2):
        assert (
            "[masked] in place of"
            in explorer.http.get(explorer.post("edit", form, content=text).headers["location"]).text
        )
    assert len(explorer.wire("get_record", id=explorer.memory)["versions"]) == 1
    form = explorer.form("new", supersedes=explorer.memory) | fields | {"keep_secrets": "on"}
    assert [explorer.post("new", form, content=text).status_code for _ in range(2)] == [303, 303]
    assert [row["excerpt"] for row in explorer.wire("recall", kinds=["memory"])] == [text]


def test_a_deletion_names_what_still_holds_the_text(explorer):
    quoting = explorer.save("save_episode", title="t", content="They say: We run Postgres 15.", source="s")
    deleted = explorer.post("delete", explorer.form("delete", id=explorer.memory))
    assert re.search(f"still in: <a .*{quoting}</a>", explorer.http.get(deleted.headers["location"]).text)


def test_a_project_is_kept_by_every_link_and_form_and_others_stay_out_of_its_pages(explorer):
    shop, blog = "example.com/acme/shop", "example.com/acme/blog"
    assert "Project" not in explorer.get("library").text + explorer.get("edit", id=explorer.memory).text
    adrs = {}
    for project, word in ((shop, "carts"), (blog, "posts")):
        explorer.save("save_memory", content=f"About {word}", entity_refs=["db", word], project=project)
        explorer.wire("relate_entities", from_entity="db", to_entity=word, relation_type="holds", project=project)
        explorer.wire("forget", id=explorer.save("save_memory", content=f"Old {word}", project=project))
        adrs[word] = [
            explorer.save("save_adr", title=f"Use {word} {n}", context="See ADR-0001", decision="d", project=project)
            for n in (1, 2)
        ]
    db = explorer.wire("get_entity", name="db")["id"]
    pages = [("library", {}), ("search", {}), ("search", {"q": "about"}), ("archived", {}), ("adrs", {})]
    for page, query in [*pages, ("graph", {}), ("graph", {"entity": "db"}), ("record", {"id": db})]:
        whole, own = (explorer.get(page, project=project, **query).text for project in ("", "shop"))
        assert "carts" in own and "posts" not in own and "carts" in whole and "posts" in whole, (page, query)
        outside_the_choice = re.sub(r'<details class="projects">.*?</details>|<dl.*?</dl>', "", own, flags=re.DOTALL)
        addresses = re.findall(r'href="(/explore/[^"]*)"|"post" action="([^"]*)"', outside_the_choice)
        assert all("project=example.com%2Facme%2Fshop" in "".join(one) for one in addresses), page
    assert "carts" not in explorer.get("search", project="everywhere").text
    for first, second in adrs.values():
        assert first.replace(":", "%3A") in explorer.get("record", id=second).text


def test_a_form_chooses_and_changes_a_records_project_unless_it_is_out_of_date(explorer):
    shop = "example.com/acme/shop"
    explorer.save("save_adr", title="Theirs", context="c", decision="d", project=shop)
    added = explorer.post("new", explorer.form("new"), content="About carts", project=shop)
    assert explorer.wire("recall", kinds=["memory"], project="shop")[0]["project"] == shop and added.status_code == 303
    assert explorer.post("new", explorer.form("new"), content="x", project="shpo").status_code == 404
    adr = explorer.save("save_adr", title="Mine", context="c", decision="d")
    form = explorer.form("edit", id=adr)
    moved = explorer.http.get(explorer.post("edit", form, project=shop).headers["location"])
    assert "Moved" in moved.text and "it is now ADR-0002" in moved.text
    assert explorer.post("edit", form, project=shop).status_code == 303
    explorer.save("save_memory", content="About posts", project="example.com/acme/blog")
    assert explorer.post("edit", form, project="example.com/acme/blog").status_code == 409
    record = explorer.wire("get_record", id=adr)
    assert (record["project"], record["versions"]) == (shop, [])


def test_a_form_gives_a_subject_and_cues_and_the_date_stays(explorer):
    before = explorer.wire("get_record", id=explorer.memory)
    saved = explorer.post("edit", explorer.form("edit", id=explorer.memory), subject="database", cues="one\r\ntwo")
    assert "Its date and author stay" in explorer.http.get(saved.headers["location"]).text
    assert explorer.wire("get_record", id=explorer.memory) == before | {"subject": "database", "cues": ["one", "two"]}
    assert '"subject">database<' in explorer.get("search", kind="memory").text


def test_an_adr_names_a_successor_beyond_an_archived_one_and_a_relation_opens_its_entity(explorer):
    chain = []
    for title in ("first", "second", "third"):
        older = {"supersedes": chain[-1]} if chain else {}
        chain.append(explorer.save("save_adr", title=title, context="c", decision="d", status="accepted", **older))
    explorer.wire("forget", id=chain[1])
    assert "Superseded by ADR-0003 third" in text_of(explorer.get("record", id=chain[0]))
    relation = explorer.save("relate_entities", from_entity="db", to_entity="disk", relation_type="needs")
    assert "db needs disk" in text_of(explorer.http.get(explorer.get("record", id=relation).headers["location"]))
