"""Where work runs: an environment is a few names with values, such as `image=2027-01`."""

import os
import re
from collections.abc import Mapping, Sequence

from akinator.formats.new_text import exact_text
from akinator.model.errors import Refusal
from akinator.store.context import Context
from akinator.store.worktree import file_digest

Env = dict[str, str]

# A value may hold a space or a comma, so these part two pairs only when a `KEY=` follows.
_BETWEEN_PAIRS = r"[,;\s]++(?=[^=,;\s]++=)"


def current(ctx: Context, told: Mapping[str, str] = {}) -> Env:
    """Return the environment here.

    It is the digests of the files that akinator.toml names, then `AKINATOR_ENV`, then `told`. A
    later one overrides an earlier.
    """
    files = {
        file: file_digest(ctx.location, file) or "missing" for file in ctx.config.environment.files
    }
    stated = _from_variable(os.environ.get("AKINATOR_ENV", "")) | dict(told)
    return files | checked(stated)


def checked(env: Mapping[str, str]) -> Env:
    """Return a typed environment with each value on one line, or raise Refusal for a secret."""
    for name, value in env.items():
        exact_text(f"{name}={value}", "the environment")
    return {name: " ".join(value.split()) for name, value in env.items()}


def _from_variable(text: str) -> Env:
    text = text.strip(",; \t\r\n")
    if not text:
        return {}
    env = {}
    for pair in re.split(_BETWEEN_PAIRS, text):
        name, equals_sign, value = pair.partition("=")
        if not name or not equals_sign:
            raise Refusal(
                "AKINATOR_ENV takes KEY=VALUE pairs",
                "Write it like AKINATOR_ENV=os=rocky9,image=2027-01.",
            )
        env[name.strip()] = value
    return env


def holds(wanted: Mapping[str, str], here: Mapping[str, str]) -> bool:
    """Whether each wanted name has the same value here. One that is unknown here does not."""
    return wanted.items() <= here.items()


def is_among(envs: Sequence[Env], here: Env) -> bool:
    """Whether one of the environments holds here. An empty one stands only for an empty one."""
    if not here:
        return {} in envs
    return any(env and holds(env, here) for env in envs)


def spelled(env: Mapping[str, str]) -> str:
    """Return an environment as people read it: `image=old, os=rocky9`."""
    return ", ".join(f"{name}={value}" for name, value in sorted(env.items()))


def shared(envs: Sequence[Env]) -> Env:
    """Return what the environments have in common, or the last of them if that is nothing."""
    common = envs[0]
    for env in envs[1:]:
        common = {name: value for name, value in common.items() if env.get(name) == value}
    return common or envs[-1]
