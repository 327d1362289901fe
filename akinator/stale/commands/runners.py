"""The one list of tools whose commands are compared with their manifests."""

from akinator.stale.commands import cargo, composer, just, make, node, python, taskfile

_RUNNERS = [
    cargo.RUNNER,
    composer.RUNNER,
    just.RUNNER,
    make.RUNNER,
    node.RUNNER,
    python.RUNNER,
    taskfile.RUNNER,
]
RUNNER_OF = {program: runner for runner in _RUNNERS for program in runner.programs}
