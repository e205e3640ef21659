"""Stemming in other languages, and noticing that a library is in one."""

import pytest

from memport.adapters.index.terms import StemmingAnalyzer
from memport.adapters.languages.guessing import UNKNOWN, other_language
from memport.adapters.languages.names import stemmed_languages
from memport.config.settings import Settings
from memport.domain.model.errors import Misconfigured
from memport.entrypoints.cli.setup import doctor
from tests.support.commands import send

GERMAN = [
    "Der Nutzer trinkt seinen Kaffee ohne Zucker",
    "Wir haben uns für Postgres entschieden",
    "Das Deployment läuft nicht auf dem alten Server",
    "Tests laufen mit pytest",
]
TERSE = ["os: macOS", "CI on Jenkins", "pros, con list", "ERR_4021 stalled queue", "LA office", "die on SIGTERM", "vi"]


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("de", "Haus Häuser Häusern"),
        ("fr", "déployer déployé déployées"),
        ("fr", "sécurité securite sécurités"),
        ("fr", "l'application applications"),
        ("es", "decidir decidió decidimos"),
        ("ru", "новый новая новые"),
        ("ru", "решение решений решениями"),
        ("none", "Café cafe"),
    ],
)
def test_forms_of_a_word_share_a_term(language, words):
    analyzer = StemmingAnalyzer(language)
    assert set.intersection(*(set(analyzer.terms(word)) for word in words.split()))


def test_each_language_has_its_own_stop_words_and_none_has_english_forms():
    assert StemmingAnalyzer().all_terms("the men") == ["man"]
    assert StemmingAnalyzer("german").all_terms("für die men") == ["men"]
    assert StemmingAnalyzer("french").all_terms("la CI de valeur") == ["ci", "valeur"]
    assert StemmingAnalyzer("none").all_terms("the men walked") == ["the", "men", "walked"]


def test_every_language_has_its_own_name_and_keeps_identifiers():
    analyzers = [StemmingAnalyzer(language) for language in (*stemmed_languages(), "none")]
    assert len({analyzer.name for analyzer in analyzers}) == len(analyzers)
    for analyzer in analyzers:
        (identifier,) = analyzer.identifiers("données/ERR_4021")
        assert identifier.whole_term == "=donnees/err_4021" in analyzer.terms("see données/ERR_4021")


def test_the_setting_takes_a_name_or_a_code_and_lists_the_choices():
    assert {Settings.load({"MEM_PORT_LANGUAGE": name}).language for name in ("de", "German")} == {"german"}
    with pytest.raises(Misconfigured, match=r"MEM_PORT_LANGUAGE must be none, .* french, german"):
        Settings.load({"MEM_PORT_LANGUAGE": "elvish"})


def test_only_texts_that_are_mostly_not_english_have_another_language():
    assert other_language([*GERMAN, "We run Postgres 16"]) == "german"
    assert other_language(["数据库用 Postgres", "周五不发布", "用户喜欢黑咖啡"]) in ("chinese", UNKNOWN)
    assert [other_language(texts) for texts in ([], TERSE, TERSE + GERMAN)] == [None] * 3


@pytest.mark.anyio
async def test_libraries_are_judged_one_by_one(tools):
    for library, texts in (("notizen", GERMAN), ("notes", TERSE)):
        for text in texts:
            await tools.in_library(library).remember(text)
    ((verdict, text),) = doctor._languages(await send(tools.harness.memport, "languages"))
    assert verdict == doctor.WARN and text.startswith("Library 'notizen' is mostly not English")
    assert text.endswith("paraphrase-multilingual-MiniLM-L12-v2 and MEM_PORT_LANGUAGE=german")
