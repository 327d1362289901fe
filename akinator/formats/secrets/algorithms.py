"""The names of ciphers, curves and hashes, which stand beside "key" and look like passwords."""

import re

# The numbers are spelled out, since `Prime123` and `Kyber2024` are somebody's password.
_ALGORITHM = r"""(?xi)
    (?:ed|x|curve)(?:25519|448) | (?:secp|nistp|prime|p)(?:192|224|256|384|521)(?:[krv]1)?
  | x?(?:chacha|salsa)20(?:poly1305)? | poly1305 | blake[23][bs]? | shake(?:128|256)
  | (?:keccak|ripemd)\d{0,3} | (?:aes|sha|rsa|[hrep]s(?=\d))\d{0,4}(?:gcm|cbc|ctr)?
  | md5 | argon2i?d? | pbkdf2 | [bs]crypt | hkdf | hmac | ecdhe? | e[cd]dsa | bls(?:12)?
  | (?:(?:ml)?kem|kyber)(?:512|768|1024)? | (?:ml)?dsa(?:44|65|87)? | (?:bip|slip)(?:10|32|39|44)?
"""
# What stands beside an algorithm in the name of a suite: a size, a mode, or a word for its use.
_BESIDE_AN_ALGORITHM = r"""(?x)
    \d{1,3} | 1024 | 2048 | 3072 | 4096 | [A-Z]{1,5}
  | (?i:gcm|cbc|ctr|siv|ietf|with|based|derived|signed)
"""


def names_algorithms(value: str) -> bool:
    """Tell whether a value only names ciphers, curves and hashes, as `Ed25519/HKDF` does."""
    parts = re.split(r"[/+_,-]", value)
    others = [part for part in parts if not re.fullmatch(_ALGORITHM, part)]
    if len(others) == len(parts):
        return False
    return all(re.fullmatch(_BESIDE_AN_ALGORITHM, part) for part in others)
