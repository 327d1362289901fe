"""The one list of tools whose commands are compared with their manifests."""

from akinator.stale.commands import (
    cargo,
    composer,
    computed,
    just,
    make,
    mise,
    node,
    python,
    taskfile,
)

_RUNNERS = [
    cargo.RUNNER,
    composer.RUNNER,
    *computed.RUNNERS,
    just.RUNNER,
    make.RUNNER,
    mise.RUNNER,
    node.RUNNER,
    python.RUNNER,
    taskfile.RUNNER,
]
RUNNER_OF = {program: runner for runner in _RUNNERS for program in runner.programs}
