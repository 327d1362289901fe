"""The one hash behind ids, digests and the index."""

# This is the very class that `hashlib` offers. That module also loads OpenSSL, which would add 4 ms
# to every command and to each call of the hook.
from _blake2 import blake2b

__all__ = ["blake2b"]
