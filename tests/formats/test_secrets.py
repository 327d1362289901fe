import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from akinator.formats.secrets import find, redact
from benchmarks.redaction import __main__ as benchmark

BODY = "Zx9Kq2Lm" * 5
KEY = "-----BEGIN RSA PRIVATE" + " KEY-----\n" + BODY + "\n" + BODY
TOKENS = [
    *(
        start + BODY
        for start in (
            "ghp_",
            "github_pat_",
            "glpat-",
            "xoxb-",
            "sk-",
            "sk-ant-api03-",
            "sk_live_",
            "AIza",
        )
    ),
    *(
        start + BODY
        for start in ("npm_", "hf_", "pypi-Ag", f"SG.{BODY}.", "hvs.", f"eyJ{BODY}.eyJ{BODY}.")
    ),
    "AKIA" + "Q7" * 8,
    KEY,
    KEY + "\n-----END RSA PRIVATE" + " KEY-----",
]
PLACES = [
    ("redis://:§@host", "pw"),
    ("postgres://app:§@db:5432/x", "p@ss"),
    ("https://§@example.com/a.git", BODY),
    ("Authorization: Bearer §", "abc"),
    ('{"Authorization": "Basic §"}', "dXNlcjpwdw=="),
    ("sent Bearer § twice", BODY),
    ("login with password=§, then retry", "hunter"),
    ('{"password": "§", "user": "a"}', "two words"),
    ('{\\"api_key\\":\\"§\\"}', "abc"),
    ("run --token § now", "x"),
    ("run --db-password=§ now", "swordfish"),
    ("export AWS_SECRET_ACCESS_KEY=§", "/" + BODY),
    ("DB_PASS='§' make", "a b"),
    ("?token=§&password=§&page=2", "abc"),
    ("db:\n  password: §\n", "swordfish"),
    ("bad token: password: § was sent", "hunter2"),
    ("the password is §.", "hunter2"),
    ("the password is `§`", "hunter2"),
    ("X-Api-Key: §", BODY),
    ("the secret is `§`", "currency0"),
    ("the token is `§`", "marmot1984"),
    ("the token is `§`", "klehcspqdmx0"),
    ("the password is §.", "Prime123"),
    ("the password is §.", "Blake2_1990"),
    ("password=§", "Salsa20"),
    ("password=§", "ACME_PROD_DB_8841"),
    ("private key: §", f"Ed25519/{BODY}"),
    (f"api_key=pk_live_{BODY} secret=§", BODY),
    ("api_key=§", f"pk_{BODY}"),
    ("Check the password: `mysql -u root -p§ db`", "hunter2"),
    ("Cookie: session=§", BODY),
    ("curl -s -u me:§ example.com", "pw"),
    ("mysql -u root -p§ db", "pw"),
    ("https://hooks.slack.com/services/§", f"T0/B0/{BODY}"),
    ("https://example.com/f?sig=§&a=1", BODY),
    ("DB_PASSWORD_PROD=§ make", "hunter2"),
    ("AZURE_OPENAI_KEY=§", BODY),
    ('const apiKey: string = "§";', BODY),
    ("**Password:** §", "Summer2024!"),
    ("<password>§</password>", "hunter2"),
    ('{"name":"DB_PASSWORD","value":"§"}', "hunter2"),
    ("smtp://bob@example.com:§@smtp.example.com:587", "hunter2"),
    ("root:§@tcp(db:3306)/app", "hunter2"),
    ("docker login -u bob -p § example.com", "hunter2"),
    ("Incorrect API key provided: §.", BODY),
    ("sh -c 'PGPASSWORD='\"'\"'§'\"'\"' true'", "hunter2"),
    ("İİ password=§ İ", "hunter2"),
    ("token=§ and so on", BODY * 20),
]
HARMLESS = [
    "the token: a short string",
    "Invalid token: expired",
    "password=$DB_PASSWORD and token=${{ secrets.TOKEN }} and api_key=<your key>",
    "pass --token to the command, or --password-file /run/x",
    "max_tokens=4096, token_count: 12, PWD=/home/me/src",
    'password = os.environ["DB_PASSWORD"]; Client(token=token)',
    "token = get_token(user)",
    "def login(password: str, token: str | None = None)",
    "commit 9e390a1c4f5b6d7e8f9a0b1c2d3e4f5a6b7c8d9e and sha256:" + "ab12" * 16,
    "k-0123456789ab, rule/07, failure/leaked-token: see src/auth/token.py:12",
    "failure/sk-learn-pipeline-fails-on-empty-input and task-" + BODY,
    "https://example.com:8080/@me and ssh://git@example.com/a.git and http://localhost:3000/a@b",
    "Send Authorization: Bearer <token>; a bearer token is short-lived, and the secret is 256-bit.",
    "A file that starts with -----BEGIN PRIVATE" + " KEY----- is refused.",
    "Never use Authorization: Basic auth.",
    "Always set pad_token=50256, and pass --api-key explicitly, never by env.",
    "Never log token=request.token. Use docker build --secret id=npmrc.",
    "docker run --name mysql -p3306:3306 mysql:8",
    'SyntaxError: Unexpected token: "}"; tests_pass=120; docker://alpine:3.19@sha256:abcd',
    "Always set `proxy_pass: http://backend:8080`.",
    "NewPasswordForm: paths.at(-1)",
    "anchors:\n  src/auth: 3f2a1bc9\n  Password.java: 7c1e0b2d\n  lib/token.ex: 3f2a1bc9\n",
    "--- PASS: TestOAuth2Flow (0.00s)",
    "auth: refresh the token (#3465), broken in 3f2a1bc9",
    "cache_key=" + BODY + " public_key: " + BODY,
    "secretName: db-creds-v2, token_url=https://example.com/oauth2/token",
    "postgres://user:password@localhost/db and API_KEY=your-key-here",
    "the token is `currency0`/`currency1`, and the input token is amount0",
    "The signing key uses Ed25519/HKDF. Private key: X25519+ChaCha20-Poly1305, secret: secp256k1",
    f"SUPABASE_KEY=sb_publishable_{BODY} and the API key is pk_live_{BODY}",
    "STRIPE_SECRET_KEY=sk_test_... and token = create_token(expires_in_seconds=3600)",
    "sign(token: Erc20Token, privateKey: `0x${string}`), config get api-key 2>/dev/null",
    "let tokenString = token.base64EncodedString()\ntoken: str = Depends(oauth2_scheme)",
    "connect(host, password=given) and npm_config_registry_of_the_whole_company",
]


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:6])
def test_tokens_are_found_anywhere(token):
    text = f"first\nsaw ({token}), then"
    assert redact(text) == "first\nsaw ([REDACTED]), then"
    assert [line for line, _ in find(text)] == [2]
    assert "Zx9" not in str(find(text))


@pytest.mark.parametrize(("place", "secret"), PLACES)
def test_only_the_secret_is_replaced(place, secret):
    redacted = place.replace("§", "[REDACTED]")
    assert redact(place.replace("§", secret)) == redacted
    assert find(redacted) == []


@pytest.mark.parametrize("text", HARMLESS)
def test_prose_code_ids_and_paths_are_left_alone(text):
    assert redact(text) == text


PIECES = [
    *TOKENS[:2],
    *HARMLESS[:3],
    *(place.replace("§", secret) for place, secret in PLACES),
    "token=",
    '"',
]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=4), st.sampled_from([" ", "\n", ", "]))
def test_redacting_twice_changes_nothing(pieces, gap):
    once = redact(gap.join(pieces))
    assert redact(once) == once


@pytest.mark.parametrize("lines", ["tuning", "held-out"])
def test_nearly_all_of_the_benchmarks_lines_are_redacted(lines):
    assert benchmark.measure_lines(lines, show=False) >= benchmark.FLOOR


@pytest.mark.parametrize(
    "command",
    [
        "Command '['mysql', '-u', 'root', '-p{}']' returned non-zero exit status 1.",
        "('redis-cli', '-a', '{}', 'ping')",
        "[b'sshpass', b'-p', b'{}', b'ssh']",
        '["curl","-u","ann:{}","https://example.com"]',
        r'"[\"mysql\", \"-p{}\"]"',
        '[\n  "tool",\n  "--password",\n  "{}"\n]',
        "command: [mysql, -u, root, -p{}]",
        "command:\n  - mysql\n  - -p{}\n  - db",
        'args:\r\n  - "-u"\r\n  - root\r\n  - "-p"\r\n  - "{}"\r\n',
    ],
)
def test_a_password_in_a_list_of_arguments_is_redacted(command):
    assert redact(command.format("Zq8vLm2xRt5k")) == command.format("[REDACTED]")


@pytest.mark.parametrize("place", ["The password is {} for now.", "api_key={}", 'token: "{}",'])
@pytest.mark.parametrize(
    "value", ["@Pz`{\\HIR8]V", "k;9,L<2\"x'Q", "(x7$Q!)#z", "#&'!X&[-a>U", "!@#$%^&*(_+"]
)
def test_a_password_full_of_punctuation_is_redacted_whole(place, value):
    assert redact(place.format(value)) == place.format("[REDACTED]")


@pytest.mark.parametrize(
    "text",
    [
        "api_key_hash VARCHAR(255),  -- For API key auth",
        "password_encryption = scram-sha-256",
        "password: scram-sha-256",
        "PASSWORD_HASHER=argon2id",
        "repomix --token-count-tree 1000",
        "['mysql', '-u', 'root', '-p', '-h', 'db1']",
        "['docker', 'run', '-p', '8080:80', 'nginx']",
        "['mysql', '-p$DB_PASSWORD']",
        'token=cfg["GH_TKN"]',
        "api_key=${GH_PAT:-$X}",
        "password: ^(?=.*[A-Z]).{8,}$",
    ],
)
def test_settings_lists_and_code_without_a_credential_stay(text):
    assert redact(text) == text
