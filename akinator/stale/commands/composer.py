"""The scripts of `composer.json`."""

from collections.abc import Sequence

from akinator.stale.commands.protocol import Call, Runner, TargetKind, Targets, split_arguments
from akinator.stale.manifests import Manifests, strings, table

_BUILT_IN = frozenset(
    """about archive audit browse bump cc check-platform-reqs clear-cache clearcache config
    create-project depends diagnose dump dump-autoload dumpautoload exec fund global help home i
    info init install licenses list outdated prohibits r reinstall remove req require rm search
    self-update selfupdate show status suggests u update upgrade validate why why-not""".split()
)
# Plugins add commands too, so only these are taken for scripts without `run`.
_USUAL_SCRIPTS = ("test", "lint", "format", "analys", "analyz", "dev", "check", "cs", "phpstan")


def _scripts(manifests: Manifests, path: str) -> Targets:
    package = manifests.json(path)
    targets = Targets(is_complete=package is not None)
    for name, body in table(package, "scripts").items():
        for spelling in [name, *strings(table(package, "scripts-aliases").get(name))]:
            targets.bodies[spelling] = str(body)
    return targets


SCRIPT = TargetKind("script", ("composer.json",), _scripts)


def _calls(words: Sequence[str]) -> list[Call]:
    """Return the script that a `composer` command runs."""
    arguments = split_arguments(words, ("-d", "--working-dir", "--timeout"))
    folder = arguments.value("-d", "--working-dir")
    match arguments.operands:
        case ["run" | "run-script", name, *_]:
            return [Call(SCRIPT, name, folder)]
        case [name, *_] if name not in _BUILT_IN:
            return [Call(SCRIPT, name, folder, may_be_program=not name.startswith(_USUAL_SCRIPTS))]
    return []


RUNNER = Runner(("composer",), _calls)
