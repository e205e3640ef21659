"""Secrets that their issuer gives a shape: those that detect-secrets knows, and those that it lacks."""

import re
import warnings
from collections.abc import Iterator
from functools import cache
from importlib import import_module

from memport.adapters.secrets.rule import Finding, Rule
from memport.adapters.secrets.values import is_random

# Each plugin, its detector, and which of its patterns match a key with no words around it.
_DETECTORS = {
    "an Artifactory token": ("artifactory", "ArtifactoryDetector", [0]),
    "an AWS access key": ("aws", "AWSKeyDetector", [0]),
    "an Azure storage key": ("azure_storage_key", "AzureStorageKeyDetector", [0]),
    "a Discord token": ("discord", "DiscordBotTokenDetector", [0]),
    "a GitHub token": ("github_token", "GitHubTokenDetector", [0]),
    "a JSON web token": ("jwt", "JwtTokenDetector", [0]),
    "a Mailchimp key": ("mailchimp", "MailchimpDetector", [0]),
    "an npm token": ("npm", "NpmDetector", [0]),
    "a SendGrid key": ("sendgrid", "SendGridDetector", [0]),
    "a Slack token": ("slack", "SlackDetector", [0, 1]),
    "a Square secret": ("square_oauth", "SquareOAuthDetector", [0]),
    "a Stripe key": ("stripe", "StripeDetector", [0]),
    "a Twilio key": ("twilio", "TwilioKeyDetector", [1]),
}
_WORD = re.compile(r"[\w+/.:-]{20,}={0,2}", re.ASCII)
_RUN = re.compile(r"[A-Za-z0-9]{14}")
_HASH = re.compile(r"(?:[a-z0-9]+:)?[0-9a-f]+[.:]?|[a-z]+:[a-z0-9]{20}[.:]?")
# A key starts a word, or follows an escape such as \n or %20.
_START = r"(?:(?<![\w-])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
# How some of the library's patterns look for a word's start and end. They would miss a key before a full stop.
_EDGES = re.compile("|".join(map(re.escape, (r'(?:\s|=|:|"|^)', r'(?:\s|"|$)', r"\b"))))


def library_findings(text: str) -> Iterator[Finding]:
    """The library's patterns see only words that could be keys, since some are quadratic on free text."""
    for word in _WORD.finditer(text):
        if _RUN.search(word[0]) and not _HASH.fullmatch(word[0]):
            for match in _library_pattern().finditer(text, *word.span()):
                end = match.start() + len(match[0].rstrip("."))
                yield Finding(match.start(), end, list(_DETECTORS)[int(str(match.lastgroup)[1:])])


@cache
def _library_pattern() -> re.Pattern[str]:
    """Loaded at the first word that needs it, since the import takes a fifth of a second."""
    import logging

    show_warning = warnings.showwarning
    choices = []
    for number, (plugin, detector, wanted) in enumerate(_DETECTORS.values()):
        patterns = getattr(import_module(f"detect_secrets.plugins.{plugin}"), detector).denylist
        either = "|".join(_EDGES.sub("", patterns[one].pattern) for one in wanted)
        # Issuers lengthen their keys, so the rest of the word goes too.
        choices.append(rf"(?P<k{number}>(?:{either})[\w-]*)")
    # The import sends the whole program's warnings to its log.
    if warnings.showwarning is not show_warning:
        logging.captureWarnings(False)
    return re.compile(f"{_START}(?:{'|'.join(choices)})", re.ASCII)


def _key(kind: str, prefixes: str, rest: str) -> Rule:
    pattern = rf"{_START}(?P<value>(?:{'|'.join(prefixes.split())})(?P<rest>{rest}))"
    return Rule(kind, tuple(prefixes.lower().split()), pattern, lambda match: is_random(match["rest"]))


_ARMOUR = r"[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
# What parts a key's lines in a file, a JSON string, source code or a quotation.
_BREAK = r"""(?:[\s"'>#,]|\\+[nr]|\+\s)"""
_PRIVATE_KEY = (
    rf"(?P<value>-{{4,5}} ?BEGIN {_ARMOUR}"
    rf"(?:{_BREAK}{{0,40}}+(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{{0,100}}+){{0,4}}+"
    rf"(?:{_BREAK}{{0,80}}+[A-Za-z0-9+/=]{{20,}}+)++"
    rf"(?:[^-]{{0,200}}+-{{4,5}} ?END {_ARMOUR})?)"
)

RULES = (
    Rule("a private key", ("private key",), _PRIVATE_KEY),
    _key("an Anthropic key", "sk-ant-", r"[\w-]{20,}"),
    _key("an OpenAI key", "sk-proj- sk-svcacct- sk-admin-", r"[\w-]{20,}"),
    _key("an API key", "sk- sk-or-v1- gsk_ xai-", r"[A-Za-z0-9]{32,}"),
    _key("a Google API key", "AIza", r"[\w-]{35,}"),
    _key("a Google OAuth secret", "GOCSPX-", r"[\w-]{28,}"),
    _key("a GitHub token", "github_pat_", r"\w{36,}"),
    _key("a GitLab token", "glpat-", r"[\w-]{20,}(?:\.[\w-]+)*"),
    _key("a PyPI token", "pypi-AgE", r"[\w-]{50,}"),
    _key("a Hugging Face token", "hf_", r"[A-Za-z0-9]{34,}"),
    _key("a mem-port key", "mp_", r"[0-9a-f]{16}_[\w-]{43,}"),
)
