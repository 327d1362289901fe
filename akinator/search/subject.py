"""The words that say what a request or an error is about."""

import re

from akinator.search.words import keywords

MOST_SUBJECT_WORDS = 64
_MOST_CHARACTERS = 4000
# Such as `#123`: the number of an issue or a pull request.
_TICKET = r"#\d+"

# The words of asking, answering and handing in work. They are as likely in any request, however
# rare they may be in a small folder of lessons.
_SMALL_TALK = frozenset(
    """able about above actually add added adding adds again ago ahead almost already although am
    another anyone anything anyway aren around ask asked asking away back bad because below best
    better between big bit both briefly bug but call came cannot carry change changed changes
    changing chore come commit continue could couldn course currently day did didn docs doesn doing
    don done down during either else end enough etc even ever everything explain feat feel few
    figure find fine fix fixed fixes fixing get gets getting give go goes going gone good got great
    guess had happen happening happens hasn haven having he hello help her here hey hi him his hmm
    how however idea if implement isn issue keep kind know last later leave left less let lets like
    little ll look looked looking looks lot made makes making many may maybe me mean might mind
    more morning most much my need needed needs never new next nice no nothing now ok okay once one
    other others otherwise out own perfect perhaps pretty probably problem proceed put quick quickly
    quite rather re read ready really rest right said same say see seem seems she shouldn show since
    small somehow someone something sorry sort sounds start still stop stuff such take tell thank
    thanks thing things think though thought through time today too tried try trying two under
    unclear understand up update updated us use used uses using ve very via wait want wanted wasn
    way week well went what whatever where whether which while who why wip won work worked working
    works would wouldn wrong yeah yep yes yesterday yet""".split()
)


def subject_words(text: str) -> list[str]:
    """Return the first distinct words of a text, less filler and small talk."""
    words = keywords(re.sub(_TICKET, " ", text[:_MOST_CHARACTERS]))
    return [word for word in words if word not in _SMALL_TALK][:MOST_SUBJECT_WORDS]
