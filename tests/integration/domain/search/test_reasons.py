"""Why a prompt was given a record, with the real model."""

import pytest

from memport.domain.services.briefing.prompt_matches import offer
from memport.domain.services.briefing.reasons import reasons

pytestmark = pytest.mark.anyio


async def test_a_match_is_put_down_to_words_meaning_a_cue_a_name_or_an_older_statement(tools):
    flaky = await tools.remember("The checkout test is flaky because it depends on the clock.")
    car = await tools.remember("The company car must be refuelled with diesel.")
    cues = ["my test rows vanished", "data disappeared over the weekend"]
    restored = await tools.remember("Staging is restored from production every Sunday.", cues=cues)
    older = await tools.remember("Invoices are emailed by the nightly billing job.", subject="invoice delivery")
    newer = await tools.remember("Customers now download them from the portal.", subject="invoice delivery")
    adr, library = await tools.adr("Queues"), tools.harness.memport.libraries.open("main")
    for prompt, expected in {
        "why is the checkout test flaky?": {flaky: "words"},
        "what fuel does the firm's vehicle take?": {car: "meaning"},
        "my rows have vanished": {restored: "cue"},
        "does ADR-1 still hold?": {adr: "named"},
        "are invoices emailed by the nightly billing job?": {older: "words", newer: "newer"},
    }.items():
        why = reasons(library.ports.index.analyzer, prompt, await offer([library], prompt))
        assert {key: why.get(("main", key)) for key in expected} == expected, prompt
