"""Credentials that are known by their own shape, or by their place in a URL or a command."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from akinator.formats.secrets.values import Look, Secret, look_of


class _Shape(NamedTuple):
    """One way in which a secret appears."""

    kind: str
    # In lower case, with spaces between. The pattern is tried only on a text that holds one.
    cues: str
    # The secret is the last group that matched, or the whole match if there is none.
    pattern: str
    # What the secret must look like at the least.
    least: Look = Look.WORD
    # Every match starts with a cue, so it is tried only there. That halves the time for a page.
    opens_with_cue: bool = False


def _token(kind: str, prefixes: str, rest: str) -> _Shape:
    """Describe a provider's token, which may also follow an escaped line break or `=`."""
    start = r"(?:(?<![A-Za-z0-9_-])|(?<=\\n)|(?<=%3D))"
    prefix = "|".join(map(re.escape, prefixes.split()))
    # `npm_config_registry` begins as a token does, and has neither a digit nor a capital.
    is_generated = r"(?=[\w.=-]{0,40}[A-Z0-9])"
    pattern = f"{start}(?:{prefix}){is_generated}{rest}"
    return _Shape(kind, prefixes.lower(), pattern, opens_with_cue=True)


_ARGUMENT = r"""(?:\\?"([^"\\\n]{1,200})\\?"|'([^'\n]{1,200})'|([^\s"'`-][^\s"'`]*+))"""
# The rest of one command, up to an option.
_OTHER_ARGUMENTS = r"(?:[ ](?:[^\n|;&]|\\\n){0,200}?)?[ ]"


def _option(programs: str, option: str, least: Look = Look.WORD) -> _Shape:
    """Describe a password that follows a short option, which other programs use otherwise."""
    program = "|".join(programs.split())
    pattern = rf"\b(?:{program})[\w.-]{{0,12}}{_OTHER_ARGUMENTS}(?:{option}){_ARGUMENT}"
    return _Shape("password in a command", programs.lower(), pattern, least, opens_with_cue=True)


_TOKENS = (
    _Shape(
        "private key",
        "-----begin",
        r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        # Up to its last line, or as far as it goes if it was cut off.
        r"(?:(?=(?:[^-]|-(?!----))*?[A-Za-z0-9+/]{4})(?>(?:[^-]++|-(?!----))*)"
        r"-----END [A-Z0-9 ]{0,50}-----"
        r"|(?>(?:(?>(?:\s++|\\[rn])*)"
        r"(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info):[^\n]{0,80}+))+))",
        Look.HARMLESS,
    ),
    _token("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", r"\w{20,}"),
    _token("GitLab token", "glpat- glrt- gldt- glptt- glcbt-", r"[\w-]{20,}(?:\.[\w-]+)*"),
    _token("AWS access key", "AKIA ASIA", r"(?![A-Z0-9]{9}EXAMPLE)[A-Z0-9]{16}\b"),
    _token("Slack token", "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-", r"[A-Za-z0-9-]{10,}"),
    _token(
        "model provider key",
        "sk-",
        r"(?:(?:ant|proj|svcacct|admin|or|lf)-[\w-]{16,}|[A-Za-z0-9]{20}[\w-]*)",
    ),
    _token("model provider key", "hf_ gsk_ xai- r8_ pplx-", r"[A-Za-z0-9]{30,}"),
    _token("Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", r"[A-Za-z0-9]{16,}"),
    _token("Google credential", "AIza ya29. GOCSPX- 1//0", r"[\w-]{24,}"),
    _token("npm token", "npm_", r"[A-Za-z0-9]{30,}"),
    _token("PyPI token", "pypi-Ag", r"[\w-]{30,}"),
    _token("SendGrid key", "SG.", r"[\w-]{16,}+\.[\w-]{16,}"),
    _token(
        "service token",
        "dop_v1_ doo_v1_ dckr_pat_ shpat_ shpss_ shpca_ hvs. hvb. lin_api_ glsa_ glc_ sntrys_ "
        "sntryu_ AGE-SECRET-KEY- ATATT sq0atp- sq0csp- PMAK- dp.pt. dp.st. pscale_pw_ pscale_tkn_ "
        "sbp_ sb_secret_ ntn_ figd_ tskey- pul- rubygems_ NRAK- xkeysib- nfp_ AKCp squ_ sqp_ "
        "nvapi- tvly- pcsk_ lsv2_",
        r"[\w=-]{20,}",
    ),
    _token("service token", "key- dapi SK", r"[0-9a-f]{32}\b"),
    _token("JSON web token", "eyJ", r"[A-Za-z0-9_-]{8,}+\.[\w-]{2,}+\.[\w-]*"),
    _Shape("Telegram token", ":aa", r"(?<!\d)\d{8,10}:AA[\w-]{30,}", Look.RANDOM),
    _Shape("Azure secret", "q~", r"(?<![\w~.-])[\w~.]{3}\dQ~[\w~.-]{31,34}", Look.RANDOM),
)

_ADDRESSES = (
    _Shape(
        "webhook address",
        "hooks.slack.com /api/webhooks/ webhook.office.com",
        r"(?:hooks\.slack\.com/[a-z]+|discord(?:app)?\.com/api/webhooks|office\.com/webhookb2)"
        r"/([\w/@-]{20,})",
        Look.RANDOM,
    ),
    _Shape(
        "password in a URL",
        "://",
        # The user may be a mail address. A port, or an image's tag before its digest, is none.
        r"://[^\s:/\[]{0,200}+:(?!\d+[/?#])([^\s/]{1,512}|[^\s@]{1,128})@(?!sha\d+:)(?=[\w\[$<{])",
    ),
    _Shape("token in a URL", "://", r"://([\w-]{20,}+)(?::(?:x-oauth-basic)?)?@", Look.RANDOM),
    _Shape("password in a DSN", "@tcp( @unix(", r"(?<=\w):([^\s:]{1,128})@(?:tcp|unix)\("),
    _Shape("password in a DSN", "jdbc:oracle", r"jdbc:oracle:\w{1,8}:\w{1,64}/([^\s@]{1,128})@"),
    _Shape(
        "password in a DSN",
        "@",
        r"(?<![^\s\"'=])[\w.-]{1,64}+:(?!//)([^\s:/]{6,128})@(?!sha\d+:)[a-z0-9][\w-]*+[.:/]",
        Look.MIXED,
    ),
    # A line of `.pgpass`: host, port, database, user and password.
    _Shape("password in a DSN", ":5432: :*:", r":(?:5432|\*):[\w*-]{1,64}:[\w*-]{1,64}:(\S+)"),
    _Shape(
        "signature in a URL",
        "sig= signature= code=",
        r"(?i)[?&](?:sig|code|[a-z-]{0,8}signature)=([\w%+/=-]{16,})",
        Look.MIXED,
    ),
)

_HEADERS = (
    _Shape(
        "Authorization header",
        "authorization",
        r"""(?i)authorization[\\"'\]]{0,3}[ \t]{0,8}(?:=>|[:=,])?[ \t]{0,8}[\\"']{0,2}"""
        r"(?:bearer|basic|token|bot|api-?key|key|ssws|oauth|negotiate|ntlm|splunk)[ \t]{1,8}"
        r"([\w.~+/=:-]*[\w=])",
        Look.CRYPTIC,
    ),
    _Shape(
        "Authorization header",
        "authorization:",
        r"(?i)authorization: [a-z-]{1,24} ([\w.~+/=:-]*[\w=])",
        Look.RANDOM,
    ),
    _Shape("Authorization header", "bearer", r"(?i)\bbearer ([\w.~+/=-]{11,}[\w=])", Look.MIXED),
    _Shape("Authorization header", "basic", r"\bBasic ([A-Za-z0-9+/]{14,}+={0,2})", Look.RANDOM),
    _Shape(
        "cookie",
        "cookie",
        r"""(?i)\bcookie(?:[\\"']{0,2}:)? ?[\\"']{0,2}[\w.-]{1,64}=(?=[^\s;]{6})"""
        r"""([^\s;"'\\]++(?>(?:; ?[\w.-]++=[^\s;"'\\]++)*))""",
        Look.MIXED,
    ),
)

_COMMANDS = (
    _Shape(
        "password in a command",
        "curl http",
        rf"\b(?:curl|https?){_OTHER_ARGUMENTS}(?:-[a-zA-Z]{{0,4}}[uUa]|--user|--proxy-user|--auth)"
        r"""[ =]?["']?[^\s:]{0,80}:(?!//)([^\s"'`]+)""",
        opens_with_cue=True,
    ),
    _option("mysql mariadb 7z unrar", "-p"),
    _option("sshpass mongo", "-p ?"),
    _option("mysql mariadb mongo", "--password "),
    _option("lftp", r"-u [\w.@-]{1,64},"),
    _option("snmp", "-[AX] "),
    _option("nuget", "-k ", Look.RANDOM),
    _option("net", r"user [\w.-]{1,64} ", Look.MIXED),
    _option("login", "-p[ =]"),
    _option("redis-cli valkey-cli", "-a "),
    _option("sqlcmd bcp isql mosquitto ipmitool zip unzip", "-P ?"),
    _option("ldap", "-w ?"),
    _option("openssl", "-k |pass:"),
    _option("smbclient rpcclient", r"-U ?[\w\\/.-]{1,64}%"),
    _option("sqlplus expdp impdp", r"\w{1,64}/(?=\S{1,128}@)", Look.MIXED),
    _option("htpasswd", r"-\w{0,4}b\w{0,4} (?:\S{1,200} ){1,2}(?=\S{1,200}(?:\s|$))", Look.MIXED),
    _option("rabbitmqctl", r"(?:add_user|change_password) \S{1,64} "),
    _option("ssh-keygen", "-[NP] "),
    _option("vault", "login |unseal ", Look.RANDOM),
    _option("ConvertTo-SecureString", "", Look.MIXED),
    # Whatever the program is, `-p` beside a user's name is that user's password.
    _Shape(
        "password in a command",
        "-u --user",
        rf" (?:-[uU]|--user(?:name)?)[ =]\S{{1,64}}{_OTHER_ARGUMENTS}-[pP] ?{_ARGUMENT}",
        Look.MIXED,
    ),
    _Shape(
        "password in a command",
        "password-stdin sudo passwd --with-token",
        rf"\b(?:echo|printf)(?: -n)? {_ARGUMENT} ?\|[^\n|]{{0,200}}?"
        r"(?:--password-stdin|sudo -S|passwd|--with-token)",
    ),
    # Redis takes a password here, while a mail server takes a mechanism's name in capitals.
    _Shape(
        "password in a command",
        "auth",
        rf"\bAUTH (?:[a-z]{{1,32}} )?(?=\S{{0,64}}[a-z]){_ARGUMENT}",
        Look.MIXED,
        opens_with_cue=True,
    ),
    _Shape(
        "password in a statement",
        "identified",
        rf"(?:IDENTIFIED(?: WITH \w+)? BY |identified(?: with \w+)? by (?=')){_ARGUMENT}",
    ),
    # A user and a password, as two arguments or in one word.
    _Shape(
        "password in a call",
        "auth login credential connect",
        r"(?i)(?:auth|authenticat(?:e|ion)|login|credentials?|connect(?:ion)?) ?[=:]? ?[(\[]"
        r"""(?:[^()\n]{0,200}?, ?)?["'][^"'\n]{1,64}["'], ?["']([^"'\n]{1,200})["']""",
        Look.MIXED,
        opens_with_cue=True,
    ),
    # Each character outside ASCII is a question mark among the cues.
    _Shape(
        "password or token",
        "?? contrase passe",
        r"(?i)(?:密[码碼]|パスワード|비밀번호|пароль|contraseña|mot de passe)"
        r" ?[:\uff1a=] ?([!-~]+)",
        Look.MIXED,
    ),
    _Shape(
        "password or token",
        "login log credentials creds auth",
        r"""(?i)\b(?:log(?:ged)? ?in|credentials|creds|auth)(?: with | as | are |["']?[:=] ?)"""
        r"""["']?\b[\w.@-]{1,64}(?::| / |/)([^\s"'`/]*[^\s"'`/.,)])(?![\w/])""",
        Look.MIXED,
        opens_with_cue=True,
    ),
)

_SHAPES = (*_TOKENS, *_ADDRESSES, *_HEADERS, *_COMMANDS)
_CUED = [(cue, shape) for shape in _SHAPES for cue in shape.cues.split()]


def search(text: str, lowered: str) -> Iterator[Secret]:
    """Yield each secret that has one of the known shapes."""
    for shape in dict.fromkeys(shape for cue, shape in _CUED if cue in lowered):
        for match in _matches(shape, text, lowered):
            group = match.lastindex or 0
            if look_of(match[group]) >= shape.least:
                yield Secret(*match.span(group), shape.kind)


def _matches(shape: _Shape, text: str, lowered: str) -> Iterator[re.Match[str]]:
    """Yield the matches of a shape's pattern in order, none of which overlap."""
    pattern = re.compile(shape.pattern)
    if not shape.opens_with_cue:
        yield from pattern.finditer(text)
        return
    end = 0
    for start in sorted({place for cue in shape.cues.split() for place in _places(cue, lowered)}):
        if start >= end and (match := pattern.match(text, start)):
            end = match.end()
            yield match


def _places(cue: str, lowered: str) -> Iterator[int]:
    """Yield each position at which a cue starts."""
    place = lowered.find(cue)
    while place >= 0:
        yield place
        place = lowered.find(cue, place + 1)
