"""The index answers a filter as the store does."""

import pytest

from contract_tests.content import Content
from contract_tests.questions import Asking
from memport.ports import RECORD_TYPES
from memport.ports.filters import LIVE

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("kind", RECORD_TYPES)
async def test_every_condition_on_every_field_selects_what_the_store_finds(library, kind):
    content = Content(range(1, 40), seed=1)
    store = await library.ports.provider.create(library.id)
    await content.write_to(store)
    await library.indexer.searchable([kind])
    index, model, sizes = library.ports.index, await library.ports.embedder.model(), set()
    for where, _ in Asking(content, RECORD_TYPES[kind], range(1, 40), thorough=True).filters():
        selection = await index.select(library.id, kind, store, model, [where])
        selected = sorted(selection.segment.ids(selection.mask().nonzero()[0]))
        assert selected == [record.id for record in await store.records(kind).find([*where, LIVE])], where
        sizes.add(len(selected))
    assert len(sizes) > 5
