"""The words with which decision records state their status, as regular expressions.

Each entry has English first, then Spanish, Portuguese, French, German, Italian, Dutch, the Nordic
languages, Polish, Russian, Chinese, Japanese and Korean, as far as they differ. Match them without
regard to case.
"""

# The Cyrillic letters are meant.
# ruff: noqa: RUF001

# A word ends here. Chinese and Japanese put no space after one.
# The class is written as a negation, because compiling their range takes 8 ms at each use.
WORD_END = r"(?:(?![^\W\d_])|(?-i:(?<![\x00-\u052f])))"

STATUS_LABEL = (
    r"(?:(?:adr|decision|current|document) )?status|estado|estatus|situação|statut|[ée]tat|stato"
    r"|статус|状态|狀態|ステータス|状態|상태"
    # The words for the statuses are not known in these languages, so each gets a warning.
    r"|durum|tila|stav|stare|állapot|státusz|стан|κατάσταση|trạng thái|สถานะ|الحالة|סטטוס"
)
HISTORY_LABEL = r"status (?:history|log|changes|updates?)"

# "Superseded", said of the record itself.
SUPERSEDED = (
    r"super[sc]e+ded|replaced|obsoleted(?= by)"
    r"|reemplazad[oa]|su(?:b)?stitu[ií]d[oa]|superad[oa]|remplacée?|ersetzt|abgelöst|sostituit[oa]"
    r"|vervangen|ersatt|erstattet|zastąpion[ya]|замен[её]н[оа]?|已?被?(?:取代|替代)|置き?換え?済?み?|대체됨?"
)
SUPERSEDES = (
    r"super[sc]e+des|superseding|replaces|obsoletes"
    r"|reemplaza|sustituye|substitui|remplace|sostituisce|vervangt|заменяет"
)
BY = r"by|with|por|pel[oa]|par|durch|von|da|door|av|af|przez|на"

# The first that matches counts, so "not accepted" and "pending approval" stand before "accepted".
STATUSES = {
    "superseded": SUPERSEDED,
    "rejected": (
        r"rejected|declined|withdrawn|abandoned|cancell?ed|dropped|discarded"
        r"|not (?:accepted|approved|adopted)|won'?t (?:do|fix|implement)"
        r"|rechazad[oa]|descartad[oa]|rejeitad[oa]|recusad[oa]|rejetée?|refusée?|abandonnée?"
        r"|abgelehnt|verworfen|rifiutat[oa]|respint[oa]|afgewezen|avvisad|avvist|afvist"
        r"|odrzucon[ya]|отклон[её]н[оа]?|已?(?:拒绝|拒絕|否决)|却下|棄却|거부됨?|기각됨?"
    ),
    "deprecated": (
        r"deprecated|obsoleted?|outdated|reverted|reversed|revoked|rescinded|archived"
        r"|no longer (?:valid|applies|applicable|relevant|in (?:force|use|effect))"
        r"|obsolet[oa]?|deprecad[oa]|depreciad[oa]|descontinuad[oa]|obsolète|dépréciée?|veraltet"
        r"|deprecat[oa]|verouderd|przestarzał[ya]|устарел[оа]?|已?(?:废弃|廢棄|弃用|棄用)|廃止|非推奨|폐기됨?"
    ),
    "retired": r"retired",
    "draft": (
        r"draft(?:ed)?|wip|work in progress"
        r"|borrador|rascunho|brouillon|entwurf|bozza|utkast|szkic|черновик|草案|草稿|下書き|ドラフト|초안"
    ),
    "proposed": (
        r"proposed|proposal|pending|on hold|deferred|postponed|open|rfc|tbd|awaiting"
        r"|(?:(?:in|under|for) )?(?:review|discussion|consideration)|in progress"
        r"|not yet (?:accepted|approved|decided)"
        r"|propuest[oa]|pendiente|propost[oa]|pendente|proposée?|vorgeschlagen|voorgesteld"
        r"|föreslagen|foreslått|proponowan[ya]|предложен[оа]?|已?(?:提议|提議)|提案中?|제안됨?"
    ),
    "active": (
        r"accepted|active|approved|adopted|agreed|decided|ratified|implemented|implementable"
        r"|completed?|done|final|amended|in (?:force|effect)"
        r"|aceptad[oa]|aprobad[oa]|vigente|aceit[oa]|aprovad[oa]|implementad[oa]|acceptée?"
        r"|adoptée?|approuvée?|validée?|akzeptiert|angenommen|beschlossen|entschieden"
        r"|accettat[oa]|approvat[oa]|geaccepteerd|aanvaard|accepterad|godkänd|godkjent|godkendt"
        r"|zaakceptowan[ya]|принят[оа]?|已?(?:接受|采纳|採納|批准|通过)|承認済?み?|採用済?み?|採択|승인됨?|채택됨?"
    ),
}

# "Partly", as an adverb.
PARTLY = (
    r"part(?:ial)?ly|partial|in[ -]parts?|mostly|largely|in some (?:respects|ways|areas)"
    r"|parcial(?:mente)?|en parte?|em parte|partiellement|en partie|teilweise|in teilen"
    r"|parzialmente|gedeeltelijk|deels|delvis|częściowo|частично|部分|一部|부분|일부"
)
# What opens an exception, as in "superseded, except for the retry policy".
EXCEPT = (
    r"except(?:ing)?|exceptions?(?=:)|with (?:the|one|an|two) (?:\w+ )?exceptions?"
    r"|(?:apart|aside) from|other than|save(?= for| the| its)|excluding|barring|minus"
    r"|but for|all but|(?:but|though) not(?= for| in| its| the)"
    r"|(?:but|while|and) (?:keep|retain|preserv)(?:e?s|ing)(?= its| the)"
    r"|excepto|exceto|salvo|(?:a|con) excepción|com exceção|sauf|hormis|à l['\u2019]exception"
    r"|au(?:ß|ss)er|ausgenommen|mit ausnahme|bis auf|tranne|eccetto|behalve|met uitzondering"
    r"|förutom|unntatt|undtagen|z wyjątkiem|oprócz|кроме|за исключением"
)
# A piece of a record, as in "section 2 is superseded".
PIECE = (
    r"(?<!\bas )parts?|portions?|sections?|clauses?|paragraphs?|aspects?|points?|items?"
    r"|decisions? \w?\d+"
)

# What stands in a field that is not filled in.
NOTHING = r"n/?a|none|nothing|no|nil|null|tbd|not applicable|not yet"

# The names of the fields that stand beside a status.
OTHER_FIELD = (
    r"dat[eau]m?|fecha|authors?|author\(s\)|aut[oe]u?re?s?|deciders?|decision[ -]makers?|owners?"
    r"|reviewers?|consulted|informed|version|tags?|scope|category|type|id|created|(?:last )?updated"
    r"|日期|日付|作者|дата|автор"
)

DATE = (
    r"\d{4}[-/.]\d\d?(?:[-/.]\d\d?)?(?!\d)|\d\d?[-/.]\d\d?[-/.]\d{4}"
    r"|(?:\d\d?(?:st|nd|rd|th)? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
    r"(?: \d\d?(?:st|nd|rd|th)?)?,? \d{4}"
)
