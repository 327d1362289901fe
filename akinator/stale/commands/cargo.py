"""The packages of a Cargo workspace, as `cargo -p` picks them."""

from collections.abc import Sequence

from akinator.stale.commands.protocol import Call, Runner, TargetKind, Targets, split_arguments
from akinator.stale.manifests import Manifests, table

# Other commands, such as `update` and `tree`, pick dependencies with the same option.
_FOR_OWN_PACKAGES = ("build", "test", "run", "check", "clippy", "bench", "nextest", "fmt")


def _package_names(manifests: Manifests, path: str) -> Targets:
    document = manifests.toml(path)
    name = str(table(document, "package").get("name", ""))
    return Targets({name: ""}, is_complete=document is not None)


PACKAGE = TargetKind("package", ("Cargo.toml",), _package_names, is_shared=True)


def _calls(words: Sequence[str]) -> list[Call]:
    arguments = split_arguments(words, ("-p", "--package"))
    name = arguments.value("-p", "--package")
    if name and set(arguments.operands[:1]).intersection(_FOR_OWN_PACKAGES):
        return [Call(PACKAGE, name)]
    return []


RUNNER = Runner(("cargo",), _calls)
