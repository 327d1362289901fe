"""Whether a revert tells of a failure. Many say nothing, and some were planned all along."""

import re

from akinator.formats.commits import prose
from akinator.formats.commits.reverts import Revert

_FEWEST_WORDS = 4

# What is left of a body once these go is what its author had to say.
_SAYS_NOTHING = re.compile(
    r"^[-* ]*(?:clos|fix|resolv|re-?open|ref|see|bug|relate)\w*(?: to)?:? *"
    r"(?:\S{0,200}[#/-]\d+[,.]? ){0,3}\S{0,200}[#/-]\d+\.?$"
    r"|^#+ .*|^.*revert \".*|https?://\S+|reason for revert:|<insert reasoning here>"
    r"|\b(?:without (?:\w+ )?|no )(?:caus|break|fail|regress)\w*|\btemporary (?:\w+ )?fail\w*",
    re.IGNORECASE | re.MULTILINE,
)
# Whatever went wrong is over, or never did, so the revert only takes a remedy away.
_OUTLIVED = re.compile(
    r"\b(?:has (?:since|now) been|is now|are now) (?:fixed|released|resolved|addressed)"
    r"|\bcan now (?:use|remove|drop)|\bafter all[,.]",
    re.IGNORECASE,
)
_AS_PLANNED = re.compile(
    r"(?:\bno longer|\bnot|n't) (?:\w+ )?(?:need|necessary|required|used|relevant)"
    r"|\b(?:unnecessary|unneeded|unrelated|temporary|for testing|work-?around|superseded)"
    r"|\b(?:now that|as requested|out of scope|in favou?r of|(?:separate|another) (?:pr|commit))"
    r"|\b(?:fixed|resolved) (?:upstream|by|in)\b|\bbe (?:re-?implemented|revisited)"
    r"|\b(?:squash[- ]merged|wrong branch|feature branch|already exist)"
    r"|\b(?:pushed|merged|committed)\b[^.]{0,30}\b(?:mistake|accident|in error|too (?:soon|early))"
    r"|\b(?:accidentally|mistakenly) (?:push|merg|commit)",
    re.IGNORECASE,
)
# A sentence that tells of a plan or a change of mind. The next one may still tell of a fault.
_TELLS_A_PLAN = re.compile(
    r"\b(?:in preparation|(?:required|necessary) (?:for|in order)|merged first|obsolete|wip\b)"
    r"|\b(?:is|are) now (?:handled|done|provided|supported)|\bcan be (?:dropped|removed)"
    r"|\b(?:support was|has) added|\b(?:not intended|ready) (?:for|to) (?:be )?merge"
    r"|\b(?:no (?:\w+ )?use ?case|decided|decision|consensus|changed my mind|never ?mind|prefer)"
    r"|\b(?:simpler|different|better|another|new|right|correct) (?:approach|way|solution)",
    re.IGNORECASE,
)
# A sentence or a list item that says what was done, and not why.
_TELLS_THE_EDIT = re.compile(
    r"(?:^ *(?:[-*] )?|(?<=\. ))(?:this (?:commit |change |pr )?)?"
    r"(?:revert(?:s|ed|ing)?|restores?|removes?|adds?|keeps?|updates?|roll(?:s|ing)? back|undo)\b"
    r"(?:(?!because|since|due to|which|\bas\b|\n\n|\n *[-*] )[^.:;])*",
    re.IGNORECASE | re.MULTILINE,
)
# Weaker than `prose.TROUBLE`: enough in a revert's reason, though not in any message.
_COMPLAINT = re.compile(
    r"\b(?:error|problem|issues|stale|missing|lost|los[ei]|reject|refus|block|degrad|too\b|twice"
    r"|never|dropped|spike|doubl|duplicat|worse|mess|stuck|does not|did not)|n't",
    re.IGNORECASE,
)
_CONVENTIONAL_REVERT = re.compile(r"revert(?:\([^)]*\))?!?: ", re.IGNORECASE)
_BECAUSE = re.compile(r"\b(?:because|due to|since|as it)\b", re.IGNORECASE)
# In a script without spaces, two characters stand for a word.
_WORD = re.compile(r"[\u3040-\u9fff]{2}|(?<!\w)[^\W\d\u3040-\u9fff]+(?:'\w+)?(?![\w-])")


def gives_reason(revert: Revert, message: str) -> bool:
    """Return whether a revert says why, and that is not merely that its time had come."""
    reason = _SAYS_NOTHING.sub("", revert.reason)
    if _OUTLIVED.search(reason):
        return False
    if prose.TROUBLE.search(reason):
        return True
    if _AS_PLANNED.search(f"{revert.remark}\n{reason}"):
        return False
    if _BECAUSE.search(revert.remark) or (revert.subject and prose.TROUBLE.search(revert.remark)):
        return True
    why = _without_plans(_TELLS_THE_EDIT.sub("", reason))
    if revert.subject and len(_WORD.findall(why)) >= _FEWEST_WORDS:
        return True
    # In a subject that git did not write, "revert" is often just a word for an edit.
    names_change = revert.subject or revert.commits or revert.pull_requests
    return bool((names_change or _CONVENTIONAL_REVERT.match(message)) and _COMPLAINT.search(why))


def _without_plans(reason: str) -> str:
    sentences = re.split(r"(?<=[.!;])\s|\n\n", reason)
    return " ".join(
        sentence
        for sentence in sentences
        if _COMPLAINT.search(sentence) or not _TELLS_A_PLAN.search(sentence)
    )
