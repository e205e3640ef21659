"""A library's entity graph as people see it, and random ones."""

from memport.domain.model import attributes, invariants
from memport.domain.model.projects import ProjectScope
from memport.domain.model.records import UNTYPED
from memport.domain.services.projects.markers import is_bookkeeping
from memport.domain.services.reading import scopes
from memport.domain.services.records import entities, history, memories
from memport.domain.services.transfer.exporting import export

PROJECTS = (None, "shop", "blog")
NAMES = [f"e{number}" for number in range(6)]


async def graph_of(library):
    """All but the dates of entities, and their versions."""
    snapshot, store = await export(library), await library.store()
    records = {one.id: one for one in snapshot.records}
    assert invariants.violations(records, snapshot.mentions, snapshot.relations, entities_may_share_names=True) == []
    assert len({one.identity for one in snapshot.relations}) == len(snapshot.relations)
    live = [one for one in snapshot.records if one.kind == "entity" and not one.archived]
    return {
        "entities": {one.id: (one.name, one.entity_type, one.summary, one.aliases, one.attributes) for one in live},
        "mentions": set(snapshot.mentions),
        "relations": {one for one in snapshot.relations if not is_bookkeeping(one)},
        "seen": {
            (project, one.name)
            for project in PROJECTS
            for one in live
            if await scopes.sees(store, ProjectScope.of(project), one)
        },
    }


async def grow(library, random):
    """Few words, so that the entities have much in common. Returns their ids by name."""

    def somewhere():
        return library.within(ProjectScope.of(random.choice(PROJECTS)))

    def some_attributes():
        return {key: random.randint(1, 2) for key in random.sample("abc", random.randint(0, 2))}

    ids = {}
    for name in [*NAMES, *random.sample(NAMES, 3)]:
        saved = await entities.save(
            somewhere(),
            name,
            entity_type=random.choice([None, "tool", "team"]),
            summary="\n".join(random.sample(["fast", "old", "", "ours"], random.randint(0, 2))).strip() or None,
            attributes=some_attributes(),
            aliases=[f"{name} too"] * random.randint(0, 1),
        )
        ids[name] = saved.entity.id
    for number in range(8):
        saved = await memories.save(somewhere(), {"content": f"m{number}"}, random.sample(NAMES, random.randint(1, 3)))
        if random.random() < 0.4:
            await memories.update(library, saved.memory.id, {"content": f"n{number}"}, random.sample(NAMES, 2))
    for _ in range(24):
        source, target = random.choices(NAMES, k=2)
        where = library if random.random() < 0.8 else somewhere()
        saved = await entities.relate(
            where, from_entity=source, to_entity=target, relation_type="uses", attributes=some_attributes()
        )
        if random.random() < 0.25:
            await history.forget(library, saved.relation.id, hard=False)
    return ids


def some_merges(random):
    """Keepers, each with its duplicates: several at once, one after another, and in chains."""
    live, found = list(NAMES), []
    while len(live) > 1 and (not found or random.random() < 0.8):
        keeper, *duplicates = random.sample(live, random.randint(2, min(3, len(live))))
        live = [one for one in live if one not in duplicates]
        found.append((keeper, duplicates))
    return found


def loosely(graph):
    """Without what depends on the order of merges: that of lines and aliases, and which of two rivals stands."""
    return graph | {
        "entities": {
            key: (name, kind == UNTYPED, set((summary or "").split("\n")), set(aliases), set(attributes.load(own)))
            for key, (name, kind, summary, aliases, own) in graph["entities"].items()
        },
        "relations": {
            (one.identity, one.archived, *sorted(attributes.load(one.attributes))) for one in graph["relations"]
        },
    }
