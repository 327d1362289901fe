"""Writes the generated parts of commands.md and api.md. `make docs` runs it through cog."""

import inspect

from typer.core import TyperOption
from typer.main import get_command

from akinator import Ledger
from akinator.cli import app
from akinator.cli.commands import PANELS


def commands() -> str:
    parts = []
    for panel, names in PANELS.items():
        parts += [f"## {panel}", *(part for name in names for part in _command(name))]
    return "\n\n".join(parts)


def _command(name: str) -> list[str]:
    command = get_command(app.single(name))
    about, _, example = inspect.cleandoc(command.help).partition("Example:")
    rows = [
        f"| `{_spelling(parameter)}` | {_help(parameter)} |"
        for parameter in command.params
        if not parameter.hidden
    ]
    table = "\n".join(["| Parameter | |", "|---|---|", *rows]) if rows else ""
    return list(
        filter(
            None, (f"### {name}", about.strip(), f"```sh\n{example.strip().strip('`')}\n```", table)
        )
    )


def _spelling(parameter) -> str:
    value = (parameter.metavar or parameter.name.upper()).replace("|", "\\|")
    if not isinstance(parameter, TyperOption):
        return value
    return parameter.opts[0] if parameter.is_flag else f"{parameter.opts[0]} {value}"


def _help(parameter) -> str:
    default = f" Default: `{parameter.default}`." if parameter.default else ""
    required = " Required." if parameter.required and isinstance(parameter, TyperOption) else ""
    return (parameter.help or "").replace("|", "\\|") + default + required


def operations() -> str:
    """Return a table of methods for each feature."""
    parts = []
    for feature in Ledger.__bases__:
        methods = [method for name, method in vars(feature).items() if not name.startswith("_")]
        title = feature.__doc__.removesuffix(".")
        rows = map(_method_row, methods)
        parts.append("\n".join([f"### {title}", "", "| Method | |", "|---|---|", *rows]))
    return "\n\n".join(parts)


def _method_row(method) -> str:
    signature = inspect.signature(method)
    _self, *parameters = signature.parameters.values()
    untyped = [parameter.replace(annotation=parameter.empty) for parameter in parameters]
    result = signature.return_annotation.replace("akinator.", "")
    call = f"{method.__name__}{inspect.Signature(untyped)} -> {result}".replace("|", "\\|")
    summary = inspect.getdoc(method).splitlines()[0]
    return f"| `{call}` | {summary} |"
