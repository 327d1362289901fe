"""Whether the words around a version give it as the project's own.

Many lines name a version to say when a feature came, and stay true after any upgrade.
"""

import re

from akinator.stale.statements import StatementLine
from akinator.stale.versions.mentions import VersionMention

_OTHER_VERSION = (
    r"(?i)\b(?:since|introduc\w+|(?:added|new|available|removed|fixed|changed|landed) in|as of"
    r"|until|before|prior|older|earlier|below|legacy|migrat(?:e|ed|ing)|migration (?:from|to|guide)"
    r"|upgrad\w+|downgrad\w+|bump\w*|dropp?\w*|compatib\w+|backport\w*|breaking|was|were|will|vs"
    r"|changes? (?:from|in)|release notes|changelog)\b|\d\S* *(?:→|->)"
)
_OTHER_PLACE = r"\b(?:CI|[Dd]ocker\w*|image|[Ll]ambda|matrix|[Ii]f|[Ww]hen|[Uu]nless)\b"
_DESCRIBES_PROJECT = (
    r"(?i)\b(?:stack|tech\w*|built (?:with|on)|frameworks?|languages?|runtime|prerequisites?"
    r"|overview|requirements?|require[sd]|dependencies|versions?|minimum|supports?|targets?"
    r"|environment|this (?:is|project|repo\w*)|frontend|backend|written in|we use|uses)\b"
)
_FEATURE_AFTER = (
    r"(?i)(?:'s|[*`)]*) (?:\w+ )?(?:features?|syntax|style|apis?|patterns?|idioms?|improvements?)\b"
)
# In "Go 1.22+: do not copy loop variables" and "Go 1.22+ copies them", a consequence follows.
_CONSEQUENCE_AFTER = (
    r"(?i)[*`]*(?:[:,—]| -)?[*` ]+(?:do not|don't|never|always|use|prefer|avoid|no need|you can"
    r"|has|adds|allows|lets|makes|fixes|handles|provides|includes|ships)\b"
)
# A version opens its line or a table's cell, or follows another in a list.
_STANDS_ALONE = r"(?:^[\W\d]*(?:Use\W+)?|\|\W*|\d\W+)$"
_CODE = r"`[^`]*`"
# A further version of the same thing follows a comma, a slash, "or" or "and".
_LISTED = r"(?:[/,(]|\bor|\band|{name}) ?v?(\d{{1,4}}(?:\.\d{{1,4}})*)"


def is_other_version(statement: StatementLine) -> bool:
    """Return whether a line is about some other version on purpose."""
    heading = statement.block.headings[-1:]
    return bool(re.search(_OTHER_VERSION, " ".join([*heading, statement.text])))


def is_other_place(statement: StatementLine) -> bool:
    """Return whether a line is about a case or a machine that the manifests do not describe."""
    return bool(re.search(_OTHER_PLACE, statement.text))


def dates_a_feature(statement: StatementLine, mention: VersionMention, *, is_library: bool) -> bool:
    """Return whether a version only labels a feature, as in "Use `slog` (Go 1.21+)"."""
    before = statement.text[: mention.start]
    after = statement.text[mention.start + len(mention.written) :]
    if re.match(_FEATURE_AFTER, after):
        return True
    if mention.is_minimum and re.match(_CONSEQUENCE_AFTER, after):
        return not re.search(_DESCRIBES_PROJECT, before)
    if before.rstrip("*").endswith("("):
        if re.search(rf"{_DESCRIBES_PROJECT}[:* (]*$", before):
            return False
        # "Web app (Next.js 14)" names a part of the project, unlike "`useId` (React 18)".
        return not is_library or mention.is_minimum or "`" in before
    if re.search(_DESCRIBES_PROJECT, re.sub(_CODE, "", before)):
        return False
    return mention.is_minimum and bool(re.search(r"\b(?:in|on|from|for) $", before))


def is_about_project(statement: StatementLine, mention: VersionMention) -> bool:
    """Return whether a version stands among words that describe the project, or stands alone."""
    block = statement.block
    around = " ".join([*block.headings[-1:], block.lead_in, statement.text])
    if re.search(_DESCRIBES_PROJECT, re.sub(_CODE, "", around)):
        return True
    return bool(re.search(_STANDS_ALONE, statement.text[: mention.start]))


def is_listed(statement: StatementLine, mention: VersionMention) -> bool:
    """Return whether a version is an item of a list, and does not go on from a word."""
    return not re.search(r"\w $", statement.text[: mention.start])


def is_other_product(statement: StatementLine, mention: VersionMention) -> bool:
    """Return whether the name may be the end of a longer one, as in "Sentry Java 8"."""
    return bool(re.search(r"\w [A-Z]\w+ $|SDK", statement.text[: mention.start]))


def listed_with(statement: StatementLine, mention: VersionMention) -> list[VersionMention]:
    """Return the versions that the line offers beside this one, as in "React 18 or 19"."""
    if mention.is_span:
        return []
    name = re.escape(mention.written.split()[0])
    numbers = re.findall(_LISTED.format(name=name), statement.text)
    others = [mention._replace(number=number, is_minimum=False) for number in numbers]
    return [other for other in others if len(other.version) == len(mention.version)]
