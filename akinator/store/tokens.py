"""How text is cut into the words of the full-text index.

SQLite ends a word at a space or at punctuation. Chinese, Japanese and Thai have no spaces, and
Korean joins particles to its words, so a whole clause would be one word. Each character of such a
script is therefore indexed as a word of its own, and is looked up as part of a phrase.
"""

import re

# Combining marks count as letters: Thai and Hindi words differ by nothing else.
TOKENIZER = "porter unicode61 categories 'L* N* Co Mn Mc'"

_UNSPACED_LETTERS = (
    "\u0e00-\u0eff"  # Thai and Lao
    "\u1000-\u109f\u1780-\u17d3"  # Burmese and Khmer
    "\u1100-\u11ff\u3131-\u318e\uac00-\ud7a3"  # Hangul
    "\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"  # kana
    "\u3005-\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
)
UNSPACED_RUN = f"[{_UNSPACED_LETTERS}]+"

# The mark that ends an emoji is a combining one, and must not join the word beside it.
EMOJI_MARK = "\ufe0f"
# A control character: it parts two words, and can be taken out again.
_GAP = "\x1f"
# A private-use letter stands for punctuation, so that no phrase is found across two clauses.
_CLAUSE_END = f"{_GAP}\ue000{_GAP}"


def separate(text: str) -> str:
    """Return the text as it is indexed, with a gap around each character of an unspaced script."""
    if text.isascii():
        return text
    text = text.replace(EMOJI_MARK, _GAP + EMOJI_MARK + _GAP)
    return re.sub(UNSPACED_RUN, _separate_run, text)


def _separate_run(run: re.Match[str]) -> str:
    letters = _GAP + _GAP.join(run[0])
    following = run.string[run.end() : run.end() + 1]
    if not following or following.isalnum() or following.isspace():
        return letters + _GAP
    return letters + _CLAUSE_END


def rejoin(indexed: str) -> str:
    """Return a passage of indexed text as it was typed."""
    # A passage that was cut short may begin or end inside the stand-in for punctuation.
    return re.sub(f"{_GAP}\ue000|\ue000{_GAP}|{_GAP}", "", indexed)
