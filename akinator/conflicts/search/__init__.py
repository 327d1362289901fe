"""Find the mandates that clash, without comparing every pair.

`families` groups claims about the same words, and says which families are related. `pairing`
compares the mandates of two related families. `incremental` drives both, and keeps enough of its
work that after an edit it need look only at what the edit touched. All that they know about the
rules comes through the protocol in `book`.
"""
