"""Telling an English sentence that demands something from one that describes."""

import re
from functools import cache
from typing import NamedTuple

_VERBS = """
accept access account acknowledge acquire act adapt add address adhere adjust adopt aim alert align allocate allow
analyse analyze annotate answer anticipate append apply approve archive arrange ask assert assess assist assign assume
attach audit authenticate authorise authorize automate avoid await back balance ban base batch be begin benchmark bind
block break bring build bump bundle cache call cancel cap capitalise capitalize capture cast catch centralise centralize
chain change check choose cite clarify clean clear close co-locate collect colocate combine comment commit communicate
compare compile complete comply compose compress compute conduct configure confirm conform connect consider consolidate
constrain construct consult continue convert copy cover create customize debounce debug declare decompose decouple
default defer define delegate delete demonstrate depend deploy deprecate derive describe design destructure detect
determine develop disable disallow discuss dispatch display dispose distinguish divide do document drop edit eliminate
embed embrace emit emphasise emphasize employ enable encapsulate enclose encode encourage encrypt end enforce enhance
ensure escalate escape establish evaluate exclude execute exit expect explain export expose express extend externalize
extract fail fall favor favour fetch fill filter find finish fix flag flush focus follow forbid force format freeze
gather generate get give go group guard guide handle hash have hide highlight hold honor honour identify ignore
implement import improve include incorporate increase indent index indicate infer inform inherit initialise initialize
inject inline insert inspect install instantiate instrument integrate introduce invalidate invoke isolate iterate join
justify keep know label launch lazy-load lean leave let leverage limit link lint list load localize locate lock log look
maintain make manage map mark match maximise maximize measure memoize mention merge migrate minify minimise minimize
mirror mock model modify modularize monitor mount move mutate name narrow nest normalise normalize notify obey obtain
offer omit open opt optimise optimize order organise organize output override paginate parameterize parse partition pass
perform persist pick pin place plan poll practice precede prefer prefetch prefix preload prepare present preserve
prevent print prioritise prioritize proceed process produce profile prohibit promote propagate propose protect provide
publish pull push put query queue quote raise rate-limit reach read rebase recommend record redact reduce refactor refer
reference refrain refresh refuse regenerate register reject release rely remember remove rename render repeat replace
reply report represent request require reserve reset resolve respect respond restart restore restrict retain rethrow
retry return reuse revert review revise revoke rewrite roll rotate round route run sanitise sanitize save say scale scan
schedule scope search secure seek select send separate serialise serialize serve set share ship show sign simplify
simulate skip sort specify spell split squash stage standardise standardize start state stay stick stop store stream
strip strive structure stub submit subscribe suffix suggest summarise summarize supply support suppress surface surround
switch sync synchronize tag take target tell terminate test think throttle throw touch trace track transform translate
treat trigger trim truncate trust try tune turn type understand update upgrade upload use utilise utilize validate
verify version wait warn watch wrap write
"""


class _Patterns(NamedTuple):
    verbs: frozenset[str]
    modal: re.Pattern[str]
    opener: re.Pattern[str]
    adverbs: re.Pattern[str]
    subject: re.Pattern[str]
    clause: re.Pattern[str]
    limit: re.Pattern[str]
    decision: re.Pattern[str]
    directive_heading: re.Pattern[str]
    topic_heading: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    return _Patterns(
        frozenset(_VERBS.split()),
        modal=re.compile(
            r"\b(?:(?:must|should|shall)(?:n't)?|may (?:not|only|never)|ought to|(?:has|have|needs?) to be"
            r"|(?:is|are) (?:\w+ly |not |never |always )?(?:required|mandatory|forbidden|prohibited|banned|disallowed"
            r"|allowed|permitted|preferred|recommended|discouraged|encouraged)|always|never"
            r"|we (?:use|prefer|require|avoid|follow|do not|don't|only))\b"
        ),
        opener=re.compile(
            r"(?:do not|don't|dont|never|always|avoid|prefer|no(?! longer| one| matter)|only use|use) \S"
        ),
        adverbs=re.compile(
            r"(?>(?:(?:please|only|also|then|first|next|just|instead|you(?: will)?|\w{3,}ly),? )*)"
        ),
        subject=re.compile(
            r"(?::|of\b|(?:(?!(?:that|which|what|when|where|if|how|why|whether|the|an?|all|to|sure|you|they|it|there)\b)"
            r"[\w`./-]+ ){0,2}(?:is|are|was|were|has|can|will|allows|provides|helps|contains|lives?)\b)"
        ),
        clause=re.compile(
            r"(?:if|when|whenever|for|in|on|before|after|unless|where|while|once|to|as|with|during)\b"
        ),
        limit=re.compile(
            r"(?:[≤≥<]|<=|\b(?:(?:less|fewer|no more) than|at (?:most|least)|m(?:ax|in)(?:imum)?\b[a-z :]{0,24})) ?\d"
        ),
        decision=re.compile(
            r"^we\b|\b(?:will|won't|we'll|decided?|agreed|chose|chosen|we are \w+ing)\b"
        ),
        directive_heading=re.compile(
            r"\b(?:do not|don'?ts?|never|always|avoid|must|should|shall|forbidden|prohibited|banned|disallowed|required"
            r"|mandatory|prefer|preferred|not allowed|not to do|anti-?patterns?)\b|^\W*do(?:'?s)?\W*$|[❌✅🚫⛔]"
        ),
        topic_heading=re.compile(
            r"\b(?:rules?|conventions?|guidelines?|standards?|style|naming|formatting|practices|principles|constraints"
            r"|requirements|polic(?:y|ies)|restrictions)\b"
        ),
    )


def _plain(text: str) -> str:
    return text.lower().replace("\u2019", "'")


def is_imperative(text: str) -> bool:
    """Whether the text opens with a verb that gives an order. "Test files are in tests/" opens with a noun."""
    patterns = _patterns()
    plain = re.sub(r"^[^\w`]+", "", _plain(text))
    if patterns.opener.match(plain) and not plain.startswith(("use case", "use of")):
        return True
    adverbs = patterns.adverbs.match(plain)
    for start in {0, adverbs.end() if adverbs else 0}:
        verb, _, rest = plain[start:].partition(" ")
        if rest and verb.rstrip(",") in patterns.verbs and not patterns.subject.match(rest):
            return True
    return False


def is_firm(text: str) -> bool:
    """Whether the text orders in so many words: enough to count even in a heading or a table."""
    plain = re.sub(r"^\W+", "", _plain(text))
    return plain.count(" ") >= 2 and bool(_patterns().opener.match(plain)) and is_imperative(text)


def has_modal(text: str) -> bool:
    return bool(_patterns().modal.search(re.sub(r"`[^`]*`", "`x`", _plain(text))))


def is_directive(sentence: str) -> bool:
    """An order, a "must" or "should", or either after a label or a condition."""
    if sentence.endswith("?") or " " not in sentence:
        return False
    if sentence[0] in "❌✅🚫⛔" or is_imperative(sentence) or has_modal(sentence):
        return True
    conditional = _patterns().clause.match(_plain(sentence))
    clauses = re.split(
        r"[:;,] | [-\u2013\u2014] " if conditional else r"[:;] | [-\u2013\u2014] ",
        sentence,
        maxsplit=4,
    )
    return any(map(is_imperative, clauses[1:]))


def states_limit(text: str) -> bool:
    """Whether a terse list item sets a bound, as "Max line length: 100" does."""
    return bool(_patterns().limit.search(_plain(text)))


def is_decision(sentence: str) -> bool:
    """How a decision record states its choice: "We will…", "Chosen option: …"."""
    return bool(_patterns().decision.search(_plain(sentence)))


def commands_its_items(heading: str) -> bool:
    """Whether a heading such as "Do NOT" makes a directive of each item under it."""
    return bool(_patterns().directive_heading.search(_plain(heading)))


def lists_conventions(heading: str) -> bool:
    """Whether a heading such as "Naming" makes a directive of a terse item like "camelCase for variables"."""
    return bool(_patterns().topic_heading.search(_plain(heading)))


def is_prohibition(heading: str) -> bool:
    """Whether a heading says nothing but "do not"."""
    return bool(
        re.fullmatch(
            r"\W*(?:do not|don'?ts?|never|avoid|forbidden|prohibited|banned)\W*", _plain(heading)
        )
    )
