"""The scripts and workspace packages that npm, pnpm, Yarn and Bun run."""

import posixpath
import re
from collections.abc import Sequence

from akinator.stale.commands.protocol import (
    Arguments,
    Call,
    Runner,
    TargetKind,
    Targets,
    split_arguments,
)
from akinator.stale.manifests import Manifests, joined, table

_FOLDER_OPTIONS = ("--prefix", "-C", "--dir", "--cwd")
_PACKAGE_OPTIONS = ("--filter", "-F", "--workspace")
_EVERY_PACKAGE_OPTIONS = ("-r", "--recursive", "--workspaces", "-ws", "--workspace-root", "-w")
_OTHER_VALUE_OPTIONS = ("--loglevel", "--reporter", "--env-file", "--workspace-concurrency")

# The tools' own commands, which no script stands behind.
_BUILT_IN = frozenset(
    """access add adduser approve-builds audit autoclean bin bugs cache catalog check ci completion
    config constraints create dedupe deploy deprecate diff dist-tag dlx docs doctor edit env exec
    explain explore fetch fund get global help i import info init install install-test it licenses
    link list ll ln login logout ls node npm org outdated owner pack patch patch-commit ping pkg
    plugin pm policies prefix profile prune publish query rb rebuild remove repl repo rm root search
    self-update server set setup show stage store tag team token un uninstall unlink unplug
    unpublish up update upgrade upgrade-interactive v version versions view whoami why workspace
    workspaces x""".split()
)
# These names are those of scripts by custom, and of no well-known program.
_USUAL_SCRIPT = re.compile(
    r"(build|dev|start|test|lint|format|fmt|type-?check|check-types|clean|preview|watch|e2e"
    r"|coverage|generate|compile|validate|verify)(-[\w-]+)?|.*:.*"
)


def _scripts(manifests: Manifests, path: str) -> Targets:
    """Return the scripts of a `package.json`."""
    package = manifests.json(path)
    scripts = {name: str(body) for name, body in table(package, "scripts").items()}
    if manifests.inside(posixpath.dirname(path), ["server.js"]):
        scripts.setdefault("start", "node server.js")
    return Targets(scripts, is_complete=package is not None)


def _package_names(manifests: Manifests, path: str) -> Targets:
    """Return the names by which a filter can pick a package."""
    package = manifests.json(path)
    name = str(table(package).get("name", ""))
    folder = posixpath.dirname(path)
    spellings = [name, name.rpartition("/")[2], folder, posixpath.basename(folder)]
    return Targets(dict.fromkeys(filter(None, spellings), ""), is_complete=package is not None)


SCRIPT = TargetKind("script", ("package.json",), _scripts)
PACKAGE = TargetKind("package", ("package.json",), _package_names, is_shared=True)


def is_usual_script(name: str) -> bool:
    """Return whether `yarn NAME` must mean a script, as no program is called so."""
    return _USUAL_SCRIPT.fullmatch(name) is not None


def _script_name(program: str, operands: Sequence[str]) -> str:
    """Return the script that a command's operands would run, or ""."""
    first = operands[0] if operands else ""
    if first in ("run", "run-script"):
        return operands[1] if len(operands) > 1 else ""
    if first in _BUILT_IN:
        return ""
    if program == "bun" and first in ("test", "build"):
        return ""
    # npm runs few scripts without `run`, but the intent of `npm lint` is plain.
    if program == "npm" and not is_usual_script(first):
        return ""
    return first


def _arguments(words: Sequence[str]) -> Arguments:
    """Return a command's arguments, with `yarn workspace NAME` and npm's `-w` as a filter."""
    with_value = [*_FOLDER_OPTIONS, *_PACKAGE_OPTIONS, *_OTHER_VALUE_OPTIONS]
    if words[0] == "npm":
        words = [re.sub(r"^-w(?==|$)", "--workspace", word) for word in words]
    if words[0] == "yarn":
        words = [re.sub(r"^workspace$", "--workspace", word) for word in words]
    return split_arguments(words, with_value)


def _calls(words: Sequence[str]) -> list[Call]:
    """Return the script that a command runs, and the package that it picks."""
    program = words[0]
    arguments = _arguments(words)
    calls = []
    selector = arguments.value(*_PACKAGE_OPTIONS)
    package = None
    if re.fullmatch(r"[\w@./-]*\w/?", selector) and ".." not in selector:
        package = Call(PACKAGE, joined("", selector))
        calls.append(package)
    name = _script_name(program, arguments.operands)
    if not name or arguments.has("--if-present", "-g", "--global"):
        return calls
    # Only npm reads options after the script's name. The others hand them to the script.
    if program != "npm" and selector in words[words.index(name) :]:
        package = None
    is_explicit = program in ("npm", "pnpm") and arguments.operands[0] != name
    script = Call(
        SCRIPT,
        name,
        folder=arguments.value(*_FOLDER_OPTIONS),
        package=package,
        in_any_package=bool(selector) or arguments.has(*_EVERY_PACKAGE_OPTIONS),
        may_be_program=not is_explicit and not is_usual_script(name),
    )
    # Yarn finds a script with a colon in its name from any package of the workspace.
    if program == "yarn" and ":" in name:
        script = script._replace(in_any_package=True)
    return [*calls, script]


RUNNER = Runner(("npm", "pnpm", "yarn", "bun"), _calls)
