"""Where work runs, and where knowledge was learned."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence

from akinator.formats.new_text import exact_text
from akinator.model.documents import Knowledge
from akinator.model.entries import Entry
from akinator.model.errors import Refusal
from akinator.store.context import Context
from akinator.store.queries.starts import Starts
from akinator.store.worktree import file_digest

Env = dict[str, str]
_STEPS_TO_A_START = 3  # a problem, its outcome, that outcome's start


def current(ctx: Context, told: Mapping[str, str] = {}) -> Env:
    """The digests of the files that akinator.toml names, then `AKINATOR_ENV`, then what the caller says."""
    files = {
        file: file_digest(ctx.place, file) or "missing" for file in ctx.config.environment.files
    }
    return files | checked(_from_variable(os.environ.get("AKINATOR_ENV", "")) | dict(told))


def checked(env: Mapping[str, str]) -> Env:
    for name, value in env.items():
        exact_text(f"{name}={value}", "the environment")
    return {name: " ".join(value.split()) for name, value in env.items()}


def _from_variable(text: str) -> Env:
    if not (text := text.strip(",; \t\r\n")):
        return {}
    pairs = [pair.partition("=") for pair in re.split(r"[,;\s]++(?=[^=,;\s]++=)", text)]
    if not all(name and has_value for name, has_value, _ in pairs):
        raise Refusal(
            "AKINATOR_ENV takes KEY=VALUE pairs",
            "Write it like AKINATOR_ENV=os=rocky9,image=2027-01.",
        )
    return {name.strip(): value for name, _, value in pairs}


def holds(wanted: Mapping[str, str], here: Mapping[str, str]) -> bool:
    """A key that is unknown here does not hold."""
    return wanted.items() <= here.items()


def is_among(envs: Sequence[Env], here: Env) -> bool:
    """An environment with no name stands only for another with no name."""
    return any(holds(it, here) if it else not here for it in envs)


def spelled(env: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in sorted(env.items()))


def shared(envs: Sequence[Env]) -> Env:
    """What the environments have in common, or the last of them if that is nothing."""
    common = {
        name: value for name, value in envs[0].items() if all(it.get(name) == value for it in envs)
    }
    return common or envs[-1]


class Trail:
    """The log records that evidence leads to, fetched a level at a time."""

    def __init__(self, ctx: Context, evidence: Iterable[str], staged: Iterable[Entry] = ()) -> None:
        self._entries = {entry.id: entry for entry in staged}
        wanted = set(evidence)
        for _ in range(_STEPS_TO_A_START):
            if missing := wanted - self._entries.keys():
                self._entries |= {entry.id: entry for entry in ctx.log.with_ids(missing)}
            wanted = {ref for entry in self._known(wanted) if not entry.env for ref in entry.refs}

    def _known(self, record_ids: Iterable[str]) -> list[Entry]:
        return [self._entries[it] for it in dict.fromkeys(record_ids) if it in self._entries]

    def environments(self, evidence: Iterable[str]) -> list[Env]:
        found: list[Env] = []
        for _ in range(_STEPS_TO_A_START):
            entries = self._known(evidence)
            found += [entry.env for entry in entries if entry.env]
            evidence = [ref for entry in entries if not entry.env for ref in entry.refs]
        return found


def seen_in(ctx: Context, knowledge: Sequence[Knowledge]) -> dict[str, list[Env]]:
    """For each record, the environments of its evidence, and those in which it was added or confirmed."""
    if not knowledge:
        return {}
    trail = Trail(ctx, (ref for it in knowledge for ref in it.refs("evidence")))
    seen = {it.id: trail.environments(it.refs("evidence")) for it in knowledge}
    for entry in Starts(ctx.index).citing(seen, "decision", "observation"):
        if entry.cls == "confirmation" or entry.kind == "environment":
            for target in seen.keys() & entry.refs:
                if entry.env or seen[target]:
                    seen[target].append(entry.env)
    return seen


def holding(ctx: Context, knowledge: Sequence[Knowledge], here: Env) -> list[Knowledge]:
    """Those whose own `env` holds here, or that someone confirmed in an environment like this one."""
    away = {it.id: it for it in knowledge if it.env and not holds(it.env, here)}
    for ruling in ctx.log.rulings("confirmation") if away else ():
        for target in away.keys() & ruling.refs:
            if all(
                name in here and ruling.env.get(name) == here[name] for name in away[target].env
            ):
                del away[target]
    return [it for it in knowledge if it.id not in away]
