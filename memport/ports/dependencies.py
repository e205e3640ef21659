"""All that the services need from outside."""

from collections.abc import Callable
from datetime import UTC, tzinfo

from attrs import frozen

from memport.domain.model.masking import Masker
from memport.domain.model.records import Skill
from memport.ports import StoreProvider
from memport.ports.index import SearchIndex
from memport.ports.models import Embedder, Reranker
from memport.ports.store import require_whole_port
from memport.ports.system import Clock, DeletionLog, IdSource, SafetyCopies


@frozen
class Ports:
    provider: StoreProvider
    embedder: Embedder
    index: SearchIndex
    clock: Clock
    ids: IdSource
    safety_copies: SafetyCopies
    deletions: DeletionLog
    masker: Masker
    # The triggers that the `paths` in its front matter give a skill.
    path_triggers: Callable[[Skill], tuple[str, ...]]
    reranker: Reranker | None = None
    # The zone in which time words are read.
    zone: tzinfo = UTC
    # Set where the process outlives its calls, and so can embed a long text after acknowledging it.
    embeds_later: bool = False
    # Set where the process ends with its call, and so leaves a long embedding to a daemon or to a reindex.
    is_brief: bool = False
    # Called after a commit that may have changed which triggers are in force. It never fails.
    on_new_triggers: Callable[[], None] = lambda: None

    def __attrs_post_init__(self) -> None:
        require_whole_port(self.provider)
