"""Loading the default model, and real other ones."""

import hashlib
import http.server
import importlib.util
import shutil
import sys
import threading
from pathlib import Path

import numpy as np
import psutil
import pytest
from attrs import astuple, evolve

from contract_tests.harness import open_harness
from memport.adapters.models import onnx, word_table
from memport.bootstrap import make_embedder
from memport.config.settings import Settings
from tests.conftest import slow
from tests.support.daemon import Daemon, ToolError, run
from tests.support.parts import MODELS, missing, wait_for
from tests.support.socks import SocksProxy
from tests.support.tools import Tools

pytestmark = pytest.mark.anyio

FACTS = {
    "¿Cuándo se borra la base de datos de pruebas?": "The staging database is wiped every Sunday",
    "¿Quién aprueba los reembolsos grandes?": "Large refunds need approval from the finance lead",
    "¿Qué raza es el perro de la oficina?": "The office dog is a beagle",
}


@pytest.fixture
def other_model():
    if not importlib.util.find_spec("sentence_transformers"):
        missing("Other models were left out: install the extra sentence-transformers")
    return lambda name: make_embedder(evolve(Settings.defaults(), model_cache_dir=MODELS, embedding_model=str(name)))


async def test_a_vector_is_the_same_alone_and_in_a_batch_and_reads_past_128_tokens(embedder):
    texts = [*FACTS.values(), "word " * 150 + "beagle", "word " * 150 + "ledger", "a b", "c d"]
    together = await embedder.embed_passages(texts)
    assert np.array_equal(together, [(await embedder.embed_queries([text]))[0].vector for text in texts])
    assert not np.array_equal(together[3], together[4])


def test_queries_in_batches_on_the_mapped_word_table_have_the_bits_of_the_plain_model(monkeypatch):
    monkeypatch.setattr(onnx, "_CORES", 2)
    short = [*FACTS.values(), "", "～ [PAD]", *("dog " * count for count in range(18, 0, -1))]
    model, texts = onnx.load(MODELS), [*short, "word " * 300, "a"]
    together = model.encode_queries(short) + model.encode_queries(texts[-2:]) + model.encode_queries([])
    monkeypatch.setattr(word_table, "_HEADER", b"as in a file that is laid out otherwise")
    plain = onnx.load(MODELS)
    np.testing.assert_equal([*map(astuple, together)], [astuple(plain.encode_query(text)) for text in texts])


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux is told to release it")
def test_the_word_table_is_read_from_its_file_and_does_not_stay_resident(tmp_path):
    onnx.load(MODELS)
    snapshot = next(MODELS.glob("models--Xenova--all-MiniLM-L6-v2/snapshots/*"))
    weights = shutil.copy(snapshot / "onnx" / "model.onnx", tmp_path)
    model = onnx.MiniLm(snapshot / "tokenizer.json", Path(weights))
    before = model.encode(["a dog"])
    assert [one.rss for one in psutil.Process().memory_maps() if one.path == weights] == [0]
    with Path(weights).open("r+b") as file:
        file.write(bytes(10**7))
    assert not np.array_equal(model.encode(["a dog"]), before)


async def test_while_the_model_downloads_reads_answer_and_a_failure_is_tried_again(embedder, tmp_path):
    await embedder.model()
    asked, release = threading.Event(), threading.Event()

    class StalledHub(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.set()
            release.wait(120)
            self.send_error(404)

        do_GET = do_HEAD

    hub = http.server.ThreadingHTTPServer(("127.0.0.1", 0), StalledHub)
    threading.Thread(target=hub.serve_forever, daemon=True).start()
    settings = {"model_cache_dir": tmp_path / "models", "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
    with Daemon(tmp_path / "data", **settings).start(ready=False) as daemon:
        wait_for(asked.is_set, "the download")
        async with daemon.client("main", mode="legacy") as client:
            assert (await client.call_tool("list_adrs", {})).content[0].text == "[]"
        assert daemon.get("/readyz").status_code == 503
        release.set()
        with pytest.raises(ToolError, match=r"Cannot load the model .* The next call tries again"):
            daemon.wire()("save_memory", content="x")
        name = "models--Xenova--all-MiniLM-L6-v2"
        shutil.copytree(MODELS / name, tmp_path / "models" / name, dirs_exist_ok=True)
        assert daemon.wire()("save_memory", content="x").startswith("Saved")
    hub.shutdown()


@pytest.mark.parametrize("scheme", ["socks", *slow("socks5h")])
async def test_the_pinned_revision_downloads_through_a_socks_proxy(scheme, embedder, tmp_path):
    """The hub is a stand-in that serves the real files, at that revision alone."""
    await embedder.model()
    snapshots = MODELS / "models--Xenova--all-MiniLM-L6-v2" / "snapshots"

    class Hub(http.server.SimpleHTTPRequestHandler):
        def translate_path(self, path):
            return str(snapshots / path.partition("/resolve/")[2])

        def end_headers(self):
            self.send_header("etag", hashlib.sha256(self.path.encode()).hexdigest())
            self.send_header("x-repo-commit", self.path.partition("/resolve/")[2].partition("/")[0])
            super().end_headers()

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub, SocksProxy(hub.server_port) as proxy:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        variables = dict.fromkeys(("HTTP_PROXY", "ALL_PROXY"), f"{scheme}://127.0.0.1:{proxy.port}") | {"NO_PROXY": ""}
        hub_url = f"http://127.0.0.1:{hub.server_port}"
        done = run(tmp_path, "doctor", model_cache_dir=tmp_path, HOME=tmp_path, HF_ENDPOINT=hub_url, **variables)
        hub.shutdown()
    assert "works, with 384 dimensions" in done.stdout and proxy.connections, done.stdout


async def test_e5_gets_its_prefixes_by_name_and_from_a_folder(other_model, tmp_path):
    from sentence_transformers import SentenceTransformer

    named = other_model("intfloat/e5-small-v2")
    query, (passage,) = (await named.embed_queries(["a dog"]))[0].vector, await named.embed_passages(["a dog"])
    plain = SentenceTransformer("intfloat/e5-small-v2", cache_folder=str(MODELS), local_files_only=True)
    assert np.allclose(
        [query, passage], plain.encode(["query: a dog", "passage: a dog"], normalize_embeddings=True), atol=1e-5
    )
    plain.save(str(tmp_path / "e5-tuned"))
    assert np.allclose((await other_model(tmp_path / "e5-tuned").embed_queries(["a dog"]))[0].vector, query, atol=1e-5)


async def test_after_a_reindex_spanish_questions_find_english_memories(
    other_model, embedded_engine, embedder, tmp_path
):
    engine = embedded_engine
    name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    async with open_harness(engine, embedder) as opened:
        ids = [await Tools(opened).remember(fact) for fact in FACTS.values()]
    done = run(tmp_path, "reindex", embedding_model=name, db_url=engine.config.url, db_prefix=engine.config.prefix)
    assert done.stdout == "main: embedded 3 records\n", done.stderr
    async with open_harness(engine, other_model(name)) as opened:
        tools = Tools(opened)
        before = await tools.revision()
        assert [(await tools.found(question))[0] for question in FACTS] == ids
        assert await tools.revision() == before
