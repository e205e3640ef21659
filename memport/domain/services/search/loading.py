"""Reads the records behind candidates, each at most once in a search."""

from collections import defaultdict
from collections.abc import Iterable

from memport.domain.services.library.library import Library
from memport.domain.services.search.candidates import Candidate
from memport.ports import Embedding, Record, kind_of


class Loader:
    def __init__(self, libraries: Iterable[Library]) -> None:
        self.libraries = {library.id: library for library in libraries}
        self._loaded: dict[tuple[str, str], tuple[Record, Embedding] | None] = {}

    async def load(self, candidates: Iterable[Candidate]) -> None:
        wanted = defaultdict(list)
        for one in candidates:
            if (one.library_id, one.id) not in self._loaded:
                self._loaded[one.library_id, one.id] = None
                wanted[one.library_id, kind_of(one.id)].append(one.id)
        for (library_id, kind), ids in wanted.items():
            found = await self.libraries[library_id].indexer.with_vectors(kind, ids)
            self._loaded |= {(library_id, record_id): both for record_id, both in found.items()}

    def get(self, candidate: Candidate) -> tuple[Record, Embedding] | None:
        """None for a record that has gone since the index listed it."""
        return self._loaded[candidate.library_id, candidate.id]
