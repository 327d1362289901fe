"""The floor: whether a record bears on a request, or only happens to share words with it.

The hook, `start` and the MCP server all ask here. The constants were chosen on the tuning set of
`benchmarks/lessons`.
"""

from collections.abc import Collection, Iterator, Sequence

from akinator.search.ranking import Ranked, Ranking, rank
from akinator.search.subject import MOST_SUBJECT_WORDS, subject_words
from akinator.store.index import Index
from akinator.store.schema import as_json

# A record must earn this share of what the request's words are worth.
_LEAST_SHARE = 0.16
# This much is added to their worth, since two or three words are easily shared by chance.
_CHANCE = 4
# Beside a good match, one that scores less than this share of it is a distraction.
_LEAST_OF_BEST = 0.65

# A short lesson has few words to share, so less is asked of one whose title has several of them.
_LEAST_SHARE_IF_SHORT = 0.1
_SEVERAL = 2

# A one-line lesson can never account for a wordy request. It is enough that the request holds
# this many words of its title, if they are this share of them.
_LEAST_TITLE_WORDS = 3
_LEAST_OF_TITLE = 0.6

# In a request of so few words, one is enough if it is in a title and hardly anywhere else.
_TERSE = 3
_RARE_TITLE_WORD = 0.65

_LEAST_TYPED_WORDS = 4  # a line with fewer is taken for a part of what was pasted

_TITLES = "SELECT rowid, title FROM doc_words WHERE rowid IN (SELECT value FROM json_each(?))"


def relevant(
    index: Index, text: str, record_types: Sequence[str], among: Collection[str] | None = None
) -> list[Ranked]:
    """Return the records that bear on a text, best first. For most texts there are none.

    :param record_types: The types of file that are candidates.
    :param among: If given, the ids of the only candidates.
    """
    for words in _readings(text):
        if found := _above_floor(index, rank(index, words, record_types, among)):
            return found
    return []


def _readings(text: str) -> Iterator[list[str]]:
    """Yield the words of a long text's first line and of its last, and then those of the whole.

    People type their request above or below what they paste, which would drown it.
    """
    words = subject_words(text)
    if not words:
        return
    lines = text.strip().splitlines()
    if len(lines) > 1 and len(words) > MOST_SUBJECT_WORDS // 2:
        for line in (lines[0], lines[-1]):
            if line[0].isalpha() and len(line.split()) >= _LEAST_TYPED_WORDS:
                yield subject_words(line)
    yield words


def _above_floor(index: Index, ranking: Ranking) -> list[Ranked]:
    if not ranking.matches:
        return []
    least_beside_best = _LEAST_OF_BEST * ranking.matches[0].score
    leading = [match for match in ranking.matches if match.score >= least_beside_best]
    below = [match for match in leading if match.score < _floor(match, ranking)]
    left_out = {match.row for match in below}
    if ranking.words > _TERSE:
        left_out -= _named_by_title(index, below)
    return [match for match in leading if match.row not in left_out]


def _floor(match: Ranked, ranking: Ranking) -> float:
    """Return the score that a record must reach."""
    share = _LEAST_SHARE
    if match.is_short and match.words_in_title >= _SEVERAL:
        share = _LEAST_SHARE_IF_SHORT
    floor = share * (ranking.full_score + _CHANCE)
    if ranking.words <= _TERSE and match.words_in_title:
        return min(floor, _RARE_TITLE_WORD)
    return floor


def _named_by_title(index: Index, matches: list[Ranked]) -> set[int]:
    """Return the rows of the records that have most of their title in the request."""
    held = {
        match.row: match.words_in_title
        for match in matches
        if match.words_in_title >= _LEAST_TITLE_WORDS
    }
    titles = index.query(_TITLES, as_json(held))
    return {
        row for row, title in titles if held[row] >= _LEAST_OF_TITLE * len(subject_words(title))
    }
