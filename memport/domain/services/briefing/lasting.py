"""Tells, by its wording alone, a prompt that corrects the copilot or states something that outlasts the task."""

import re
from collections.abc import Iterator

from memport.domain.model import limits

# A longer prompt is a specification or a paste, whose "never" is about the thing to build. Only its ends are judged.
_SHORT_SENTENCES, _END_SENTENCES = 8, 2

_FENCED = re.compile(r"(```|~~~).*?(?:\1|\Z)", re.DOTALL)
_QUOTED = re.compile(r"`[^`]{1,300}`|\"[^\"]{1,300}\"|“[^“”]{1,300}”|「[^「」]{1,300}」|(?<!\w)'[^']{1,300}'(?!\w)")
_PASTED_LINE = re.compile(
    r"^(?:\t| {4}| {0,3}(?:[>$|+<\[{]|# |//|/\*|--|\d{2,4}[-:/]\d\d))"
    r"|^ {0,3}(?:\w*error|\w*exception|warn(?:ing)?|info|debug|fatal|hint) ?[:\[]"
    r"|[;{}] {0,3}$|\w:\d+:"
)
_SENTENCE_END = re.compile(r"(?<=[.!?]) |(?<=[。！？])")


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{one})" for one in patterns))


# Where an order or a statement can begin. So "if we use" and "it always fails" are neither.
_START = r"(?:^|[,;:(—] ?|- |\b(?:and|but|so|because|since|please|pls|also|just|no|ok|btw|fyi|that|here|now) )"
_ORDER = rf"(?:{_START}|\b(?:you|we|i|should|must|to) )"
_DONT = r"(?:don'?t|do not)"
_ADVERB = r"(?: (?:now|just|all|only|since|\w+ly))?"
_WE = rf"{_START}we(?:'ve| have|'re| are)?{_ADVERB}"
_I = rf"{_START}i(?:'ve| have)?{_ADVERB}"
_SOME_WORDS = r"(?:[^ ]{1,60} ){1,4}"

# These say outright that something is to be kept, or was said before.
_OUTRIGHT = _any_of(
    r"\b(?:from (?:now|here) on|(?:going|moving) forwards?|henceforth|for future reference|for the record)\b",
    rf"{_START}(?:in (?:the )?future|(?:for )?next time)\b(?! (?:i|we|it|they|the)\b)",
    r"\bfuture (?:sessions?|chats?|conversations?|answers?|replies)\b|\b(?:all|every) future\b|\bi remind you\b",
    r"\b(?:add|create|make|write|record|save) (?:a|this|that|it)(?: as)?(?: a)?(?: \w+)? rule\b",
    rf"(?:{_START}|\b(?:always|you to) )(?:remember|memori[sz]e)\b(?! (?:me|when|how|what)\b)",
    r"\b(?:keep|bear) (?:this |that |it )?in mind\b|\bmake a (?:mental )?note\b",
    r"\b(?:i|we)(?:'ve| have)? (?:already |just )?(?:told you|said|asked you (?:not|never))\b",
    r"\bhow many times (?:do|have|must|did) i\b|\bdidn'?t i (?:tell|say|ask)\b|\byou keep \w+ing\b",
    r"\bas a (?:general )?rule\b|\b(?:new|house|ground) rule ?:|\b(?:permanent|standing) (?:rule|instruction)\b",
    # Spanish, Portuguese, French, German, Italian and Russian.
    r"\b(?:a partir de (?:ahora|agora|maintenant)|de (?:ahora en adelante|agora em diante)|daqui (?:pra|para) frente)",
    r"\b(?:désormais|dorénavant|ab (?:jetzt|sofort)|von (?:jetzt|nun) an|in zukunft|d'ora in (?:poi|avanti))\b",
    r"\b(?:recuerda|lembre-se|lembra que|souviens-toi|rappelle-toi|retiens que|merke? dir|denk daran|ricordati)\b",
    r"\b(?:te (?:lo )?(?:dije|he dicho)|(?:eu|já) (?:te )?(?:disse|falei)|je t'ai (?:déjà )?dit|ti ho detto)\b",
    r"\b(?:запомни|не забывай|впредь|отныне|я же (?:говорил|сказал|просил)а?)\b",
    # Chinese, Japanese and Korean.
    "记住|記住|从现在(?:开始|起)|從現在(?:開始|起)|(?:以后|以後|今后)(?:都|请|請|不要|别|一律)|我(?:不是|已经|都)?说[过了]",
    "今後は|これからは|覚えておいて|앞으로는|기억해",
)
_CORRECTION = _any_of(
    r"^(?:no+|nope|nah|wrong)\b(?: no)? ?[,:;—-].{0,200}?\b(?:we|our|uses?|not|instead|should|is|are|it's|don'?t)\b",
    r"^i meant\b|^no (?:we|i meant?|it's|it is|it should|that's|use|don'?t|you)\b",
    r"\b(?:that|this|you)(?:'?s| is|'re| are| were) (?:\w+ )?"
    r"(?:wrong|incorrect|mistaken|outdated|out of date|not (?:right|correct|true|how|the way))\b",
    rf"^(?:actually|correction|fyi|btw|note|heads up)\b[,:]? (?:we|our|it's|{_SOME_WORDS}(?:is|are|uses|runs))\b",
    r"\b(?:is|are|it's|uses?|using|runs) [^,;]{1,50}(?:,| and) not \w",
    rf"{_START}use {_SOME_WORDS}(?:not|instead|rather than)\b|^use (?:[^ ]+ )?[^ ]+$",
    rf"{_START}(?:stop|quit) (?!\w*thing)\w+ing\b|\benough with\b|^no more\b",
    r"\byou(?: should(?:n'?t| not)|(?: are|'re| were) not (?:supposed|allowed) to| must(?:n'?t| not))\b",
    "^(?:不对|不對|错了|違います|違う)\\W",
)
_RULE = _any_of(
    rf"{_ORDER}(?:always|never) (?!(?:mind|\w\w+ed|\w+[^s]s|been|got|get|seen?|had|the|an?|\d+)\b)\w",
    r"\balways (?:after|before)\b|\bunder no circumstances\b|\bnever again\b",
    rf"\b(?:{_DONT}|can'?t|not|never) (?:[^ ]+ ){{0,6}}ever\b",
    rf"{_ORDER}{_DONT} (?:want (?:you )?to )?(?:use|commit|push|mock|hard-?code)\b",
    rf"{_START}(?:avoid|{_DONT} (?:add|create|write|put|run|edit|install|import|call|ask|assume|delete|forget))\b",
    rf"{_START}(?:we|you) (?:should|must|can'?t|cannot)(?:n'?t| not| only)? (?:use|be using|commit|put|keep|follow)\b",
    rf"{_START}(?:all|every|any) {_SOME_WORDS}(?:should|must|go(?:es)? (?:in|through)|needs? to|ha(?:s|ve) to)\b",
    r"\b(?:whenever|every time|each time|any ?time) you\b",
    r"\b(?:before|after) (?:every|each|any|you) (?:commit|push|change|edit|pr)\b",
    r"\b(?:unless|until|without) (?:i (?:explicitly )?(?:ask|say|tell)|asking|(?:being )?(?:asked|told))\b",
    r"\b(?:should|must|use)\b.{0,80}\b(?:everywhere|in all places|(?:throughout|across) (?:the|our) (?:code|project))",
    r"\b(?:i|we)(?:'d| would| \w+ly| much)? (?:prefer|hate|dislike)\b|\bmy preference\b",
    r"\b(?:our|the) (?:\w+ )?(?:convention|policy|standard|rule)s? (?:is|are|here)\b|\bby convention\b",
    r"(?:^|[,;] ?)(?:siempre|nunca|sempre|toujours|jamais|niemals|всегда|никогда)\b|\bne \w+ jamais\b",
    r"\b(?:usa|use|utilise|nutze|verwende|benutze) (?:siempre|sempre|toujours|immer|nie)\b",
    "永远不要|永遠不要|(?:始终|总是|统一)使?用|不要使?用|一律|必ず|絶対に|절대|항상",
)
_FACT = _any_of(
    rf"{_WE} (?:use|using|run on|deploy (?:to|on|with|from)|{_DONT} (?:use|support|do|allow)|not using|no longer)\b",
    rf"{_I} (?:use|{_DONT} use|no longer|work (?:on|at|in|with))\b",
    rf"(?:{_WE}|{_I}) (?:(?:moved|switched|migrated|upgraded) (?:{_SOME_WORDS})?(?:to|from|off)|decided)\b",
    rf"{_WE} (?:agreed|settled on|stopped using|renamed|replaced|dropped)\b",
    r"\b(?:this|our|the|my) (?:project|repo|repository|codebase|team|company) (?:only )?"
    r"(?:uses|is using|runs on|requires|follows|doesn'?t use)\b",
    r"\b(?:is|are) (?:now (?:called|named|in|on|at)|(?:located|stored|kept|hosted) (?:in|on|at))\b|\blives (?:in|at)\b",
    r"\b(?:usamos|utilizamos|on utilise|nous utilisons|wir (?:nutzen|verwenden|benutzen)|мы (?:не )?используем)\b",
    "我们(?:不|只|都)?(?:使用|用的是)",
)


def reads_as_lasting(prompt: str) -> bool:
    """Whether it is worth reminding the copilot to save what the person said."""
    sentences = list(_own_sentences(prompt))
    if any(map(_OUTRIGHT.search, sentences)):
        return True
    if len(sentences) > _SHORT_SENTENCES:
        sentences = [*sentences[:_END_SENTENCES], *sentences[-_END_SENTENCES:]]
    statements = (one for one in sentences if not one.endswith(("?", "？")))
    return any(kind.search(one) for one in statements for kind in (_CORRECTION, _RULE, _FACT))


def _own_sentences(prompt: str) -> Iterator[str]:
    """In lower case, without the code, logs and quotations among them."""
    text = _FENCED.sub("\n", prompt[: limits.QUERY_CHARS]).lower().replace("’", "'")
    for line in text.splitlines():
        if not _PASTED_LINE.search(line):
            words = " ".join(_QUOTED.sub("x", line).split()).lstrip("-*• ")
            yield from filter(None, _SENTENCE_END.split(words))
