"""Find credentials in text. Every write passes through here, so a pattern is compiled only when its cue is present."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

REDACTED = "[REDACTED]"

_START = r"(?<![A-Za-z0-9_-])"
_NAME = (
    r"(?P<name>pass(?:word|wd|phrase)|[_.-]pass|pwd|secret(?:_key_base)?|token|credentials?|_auth"
    r"|(?:api|access|account|app|auth|client|encryption|license|master|private|secret|signing)[_ -]?key)"
)
_LONGEST_NAME = 32
_NAME_CUES = ("pass", "pwd", "secret", "token", "credential", "key", "_auth")
_VALUE = (
    r"""(?:(?P<quote>\\?["']|`)(?P<quoted>(?>(?:(?!(?P=quote))(?:\\.|[^\n])){1,4096}))(?P=quote)"""
    r"""|["']?(?P<secret>(?>(?:[^\s"'`&;,]++|[&;,](?![\w.-]{1,40}=))+)))"""
)
_PLACEHOLDER = (
    r"\$[A-Z_][A-Z0-9_]*|\$[a-z_]+|\$env:\w+|\$[{(].*|\{\{.*|\{\w*\}|<[^>]*>?|%\w+%|%s|[*.…•_-]*|[xX]{3,}|[|>][+-]?"
    r"|(?i:true|false|null|nil|none|yes|no|undefined|str|string!?|redacted|include|omit|same-origin|your[_-][a-z_-]+)"
)
_CODE_OR_PATH = (
    r"[A-Za-z_][A-Za-z_.:]*[(\[](?:[\w.,=]*[)\]].*|[a-z_.=]*)|[a-z_]+_(?:key|token)"
    r"|(?:self|this|os|process|env|config|settings|secrets|args|var)\.[\w.]+!?"
    r"|(?:~|\.\.?)?(?:/[a-z0-9_.-]+)+/?|(?:~|\.\.?|/(?:home|Users|tmp|etc|var|run))/\S*|[A-Z]:\\.*"
    r"|[\w./-]+\.(?:json|ya?ml|toml|txt|pem|key|env|py|[jt]sx?|go|rs|md)(?::\d+)*|[kopda]-[0-9a-z]{10,12}|(?:rule|failure)/\S+"
)
_PROSE = frozenset(
    """a all also an and are argument arguments as at be because but by can does flag flags for from has if in instead
    is it may must no not of on only option options or parameter should so that the then to value was when which
    will with without required optional missing expired invalid empty unset""".split()
)


def _is_placeholder(value: str) -> bool:
    return value.startswith(REDACTED[:-1]) or bool(re.fullmatch(_PLACEHOLDER, value))


def _looks_made_up(value: str) -> bool:
    """Whether a word in a sentence reads as a credential and not as language."""
    letters = any(it.isalpha() for it in value)
    mixed = any(it.isdigit() or it in "!@#$%^&*+=" for it in value)
    return len(value) >= 6 and (
        value.isdigit() or (letters and mixed) or (len(value) >= 20 and value.isalpha())
    )


def _is_given(match: re.Match[str], value: str) -> bool:
    return not _is_placeholder(value)


def _is_random(match: re.Match[str], value: str) -> bool:
    return any(it.isdigit() or it.isupper() for it in value[3:])


def _is_credential(match: re.Match[str], value: str) -> bool:
    return not _is_placeholder(value) and (
        _looks_made_up(value) or (len(value) >= 8 and not value[1:].islower())
    )


def _is_assigned(match: re.Match[str], value: str) -> bool:
    """Whether the value after a name such as `password` is the secret itself, not prose, code or a pointer to it."""
    if _is_placeholder(value):
        return False
    sign = match["sign"]
    if match["quoted"] and match["quote"] != "`" and "is" not in sign:
        return True
    if re.fullmatch(_CODE_OR_PATH, value) or value.lower() in _PROSE:
        return False
    before = match.string[max(0, match.start() - 80) : match.start()].rpartition("\n")[2]
    if sign == "=":
        return not (before + match["name"]).endswith(value)  # `token=token` passes a variable on
    if sign.isspace():
        return True
    if "is" in sign:
        return _looks_made_up(value) and not re.fullmatch(
            r"\d+-?[a-z]+|base\d+.*|sha-?\d+", value, re.I
        )
    ends_line = not match.string[match.end() : match.end() + 80].partition("\n")[0].strip()
    is_setting = ends_line and bool(re.fullmatch(r"[\s-]*(?:export )?[\w.-]*", before))
    return _looks_made_up(value) or (
        is_setting and (match["name"].isupper() or "pass" in match["name"])
    )


class _Shape(NamedTuple):
    """A kind of secret. It is the pattern's group `secret` or `quoted` if there is one, otherwise the whole match."""

    kind: str
    cues: tuple[str, ...]  # in lower case; one of them is in every match
    pattern: str
    confirm: Callable[[re.Match[str], str], bool] = _is_given


def _token(kind: str, starts: str, rest: str) -> _Shape:
    prefixes = starts.split()
    pattern = rf"(?:{_START}|(?<=\\n)|(?<=%3D))(?:{'|'.join(prefixes).replace('.', '[.]')}){rest}"
    return _Shape(kind, tuple(starts.lower().split()), pattern, _is_random)


_SHAPES = (
    _Shape(
        "private key",
        ("private key",),
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:(?=(?:[^-]|-(?!----))*?[A-Za-z0-9+/]{4})(?>(?:[^-]++|-(?!----))*)-----END [A-Z0-9 ]{0,50}-----"
        r"|(?>(?:(?>(?:\s++|\\[rn])*)(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info):[^\n]{0,80}+))+))",
    ),
    _token("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"\w{20,}"),
    _token("GitLab token", "glpat- glrt- gldt- glptt-", r"[\w-]{20,}(?:\.[\w-]+)*"),
    _token("AWS access key", "AKIA ASIA", r"[A-Z0-9]{16}\b"),
    _token("Slack token", "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-", r"[A-Za-z0-9-]{10,}"),
    _token(
        "model provider key",
        "sk-",
        r"(?:(?:ant|proj|svcacct|admin|or)-[\w-]{16,}|[A-Za-z0-9]{20}[\w-]*)",
    ),
    _token("model provider key", "hf_ gsk_ xai- r8_ pplx-", r"[A-Za-z0-9]{30,}"),
    _token("Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", r"[A-Za-z0-9]{16,}"),
    _token("Google credential", "AIza ya29. GOCSPX-", r"[\w-]{24,}"),
    _token("npm token", "npm_", r"[A-Za-z0-9]{30,}"),
    _token("PyPI token", "pypi-Ag", r"[\w-]{30,}"),
    _token("SendGrid key", "SG.", r"[\w-]{16,}+\.[\w-]{16,}"),
    _token(
        "service token",
        "dop_v1_ dckr_pat_ shpat_ shpss_ hvs. lin_api_ glsa_ sntrys_ AGE-SECRET-KEY-",
        r"[\w-]{20,}",
    ),
    _token("JSON web token", "eyJ", r"[A-Za-z0-9_-]{8,}+\.[\w-]{2,}+\.[\w-]*"),
    _Shape(
        "webhook address",
        ("hooks.slack.com", "/api/webhooks/"),
        r"(?:hooks\.slack\.com/[a-z]+|discord(?:app)?\.com/api/webhooks)/(?P<secret>[\w/-]{20,})",
    ),
    _Shape(
        "password in a URL",
        ("://",),
        r"://[^\s:/@\[]*+:(?!\d+[/?#])(?P<secret>[^\s/]{1,512}|[^\s@]{1,128})@(?=[\w\[$<{])",
    ),
    _Shape("token in a URL", ("://",), r"://(?P<secret>[\w-]{24,}+)@", _is_random),
    _Shape(
        "signature in a URL",
        ("sig=", "signature="),
        r"(?i)[?&](?:sig|[a-z-]{0,8}signature)=(?P<secret>[\w%+/=-]{16,})",
    ),
    _Shape(
        "Authorization header",
        ("authorization",),
        r"""(?i)authorization\\?["']?[ \t]{0,8}[:=][ \t]{0,8}\\?["']?(?:bearer|basic|token|bot|apikey)[ \t]{1,8}"""
        r"""(?P<secret>[\w.~+/=:-]+)""",
        lambda match, value: (
            value.lower() not in (*_PROSE, "token", "header") and not _is_placeholder(value)
        ),
    ),
    _Shape(
        "Authorization header",
        ("authorization", "bearer "),
        r"""(?i)(?:authorization["']?[:=] ?["']?|\bbearer )(?P<secret>[\w.~+/=-]{12,})""",
        lambda match, value: _looks_made_up(value),
    ),
    _Shape(
        "cookie",
        ("cookie:",),
        r"(?i)\bcookie: ?[\w.-]{1,64}=(?P<secret>[^\s;\"']+(?:; ?[\w.-]+=[^\s;\"']+)*)",
        _is_credential,
    ),
    _Shape(
        "password in a command",
        ("curl ",),
        r"""\bcurl (?:[^\n]{0,200}? )?(?:-u|--user)[ =]?["']?[^\s:]{0,80}:(?P<secret>[^\s"']+)""",
    ),
    _Shape(
        "password in a command",
        ("mysql",),
        r"""\bmysql[a-z]{0,8} (?:[^\n]{0,200}? )?-p["']?(?P<secret>[^\s"']+)""",
    ),
    _Shape(
        "password or token",
        _NAME_CUES,
        rf"""(?i){_NAME}(?:\\?["']\]?)?(?P<sign>[ \t]{{0,32}}(?:=>|:=|=(?!=)|:(?!:))[ \t]{{0,32}}| is ){_VALUE}""",
        _is_assigned,
    ),
    _Shape(
        "password or token",
        ("--",),
        rf"(?i){_START}-[a-z-]{{0,30}}?{_NAME}(?P<sign>[ \t]{{1,8}})(?!-){_VALUE}",
        _is_assigned,
    ),
)


def redact(text: str) -> str:
    """The text with each secret replaced by `[REDACTED]`. Redacting again changes nothing."""
    pieces, position = [], 0
    for start, end, _ in _spans(text):
        pieces += [text[position:start], REDACTED]
        position = end
    return "".join(pieces) + text[position:]


def find(text: str) -> list[tuple[int, str]]:
    """The line and the kind of each secret. The secret itself is never returned."""
    found, line, position = [], 1, 0
    for start, _, kind in _spans(text):
        line += text.count("\n", position, start)
        position = start
        found.append((line, kind))
    return found


def _spans(text: str) -> list[tuple[int, int, str]]:
    """Where the secrets are, in order. Those that touch are joined."""
    lower = text.lower()
    shapes = (shape for shape in _SHAPES if any(cue in lower for cue in shape.cues))
    joined: list[tuple[int, int, str]] = []
    for start, end, kind in sorted(
        (it for shape in shapes for it in _search(shape, text)), key=lambda it: it[0]
    ):
        if joined and start <= joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]), joined[-1][2])
        else:
            joined.append((start, end, kind))
    return joined


def _search(shape: _Shape, text: str) -> Iterator[tuple[int, int, str]]:
    pattern, position = re.compile(shape.pattern), 0
    while match := pattern.search(text, position):
        groups = match.groupdict()
        group = next((name for name in ("quoted", "secret") if groups.get(name)), 0)
        value = match[group]
        if group == "secret" and "sign" in groups:
            value = value.rstrip(".,;:)}\\")  # these belong to the sentence or the code around it
        if shape.confirm(match, value):
            yield match.start(group), match.start(group) + len(value), shape.kind
            position = match.end()
        else:  # what was taken for a value may itself end in a name: "bad token: password: …"
            position = max(match.start() + 1, match.end() - _LONGEST_NAME)
