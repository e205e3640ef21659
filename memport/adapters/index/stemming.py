"""How each language's words become stems."""

import re
import threading
import zlib

import Stemmer
import stop_words

from memport.adapters.index.english import BASE_FORMS, STOP_WORDS
from memport.adapters.languages.names import ENGLISH, NONE
from memport.domain.model.folding import unaccented

_CONTRACTION = re.compile(r"'(?:s|t|d|m|re|ve|ll)$", re.IGNORECASE)
# An article or pronoun that leans on the next word, as in "l'application".
_ELISION = re.compile(r"^(?:[cdjlmnst]|(?:jus|lors|puis)?qu|un|(?:[dn]e|d?a|su|que)ll)'", re.IGNORECASE)
_ELIDING = ("catalan", "french", "italian")
# The longer entries of the lists include words worth finding, such as "trabajo" and "valeur".
_LONGEST_STOP_WORD = 4


class Stemming:
    """Leaves words whole. Subclasses stem them."""

    name = NONE

    def without_clitics(self, token: str) -> str:
        return _CONTRACTION.sub("", token)

    def folded(self, token: str) -> str:
        return unaccented(token)

    def stems(self, words: list[str]) -> tuple[str, ...]:
        """In lower case and without accents. Stop words give none."""
        return tuple(unaccented(word).casefold() for word in words)


class _Snowball(Stemming):
    def __init__(self, language: str) -> None:
        self.name = f"{language}-pystemmer{Stemmer.version()}"
        self._language = language
        self._thread = threading.local()

    def _stemmed(self, words: list[str]) -> list[str]:
        # A stemmer keeps state, so each thread has its own.
        if not hasattr(self._thread, "stemmer"):
            self._thread.stemmer = Stemmer.Stemmer(self._language, 0)
        stems: list[str] = self._thread.stemmer.stemWords(words)
        return stems


class _English(_Snowball):
    """Its words come without accents."""

    def folded(self, token: str) -> str:
        return token

    def stems(self, words: list[str]) -> tuple[str, ...]:
        lowered = map(str.casefold, words)
        return tuple(self._stemmed([BASE_FORMS.get(word, word) for word in lowered if word not in STOP_WORDS]))


class _Other(_Snowball):
    def __init__(self, language: str) -> None:
        super().__init__(language)
        listed = stop_words.safe_get_stop_words(language)
        self._stop_words = frozenset(word.casefold() for word in listed if len(word) <= _LONGEST_STOP_WORD)
        self.name += f"-stop{zlib.crc32(' '.join(sorted(self._stop_words)).encode()):08x}"

    def without_clitics(self, token: str) -> str:
        return super().without_clitics(_ELISION.sub("", token) if self._language in _ELIDING else token)

    def stems(self, words: list[str]) -> tuple[str, ...]:
        found: list[str] = []
        for word in words:
            # The dot that the lower case of a Turkish İ keeps.
            lowered = word.casefold().replace("i\u0307", "i")
            # "CI" and "AI" are not the French "ci" and "ai".
            if lowered in self._stop_words and not (len(word) > 1 and word.isupper()):
                continue
            # Typed without its accents, a word can have another stem. It gets both, so that either way finds it.
            bare = unaccented(lowered)
            stems = self._stemmed([lowered, bare] if bare.isascii() else [lowered])
            found += dict.fromkeys(unaccented(stem) or bare for stem in stems)
        return tuple(found)


def stemming_for(language: str) -> Stemming:
    return Stemming() if language == NONE else (_English if language == ENGLISH else _Other)(language)
