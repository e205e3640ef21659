"""The whole suite. It needs one fixture, `store_url`, in which `{tmp}` stands for a fresh folder."""

import pytest

from contract_tests import golden, machine
from contract_tests.engine import Engine
from contract_tests.obligations import OBLIGATIONS, check


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio"], ids=[""])
class TestAnswers:
    @pytest.mark.parametrize("obligation", OBLIGATIONS)
    async def test_obligation(self, store_url, tmp_path, obligation, anyio_backend):
        await check(obligation, Engine(store_url, tmp_path))

    async def test_every_tool_answers_as_the_golden_transcript(self, store_url, tmp_path, anyio_backend):
        assert await golden.transcript(Engine(store_url, tmp_path)) == golden.PATH.read_bytes().decode()


class TestRandomUse:
    def test_answers_match_the_memory_driver_step_by_step(self, store_url, tmp_path):
        machine.compare(["memory://reference", store_url], tmp_path)
