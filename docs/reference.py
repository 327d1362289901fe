"""Writes the generated parts of commands.md and api.md. `make docs` runs it through cog."""

import inspect

from typer.core import TyperOption

from akinator import Ledger
from akinator.cli.app import build_command
from akinator.cli.commands import PANELS, Handler, commands_in
from akinator.cli.grammar import spelling


def commands() -> str:
    parts = []
    for panel in PANELS:
        parts.append(f"## {panel}")
        for name, handler in commands_in(panel).items():
            parts += _command(name, handler)
    return "\n\n".join(parts)


def _command(name: str, handler: Handler) -> list[str]:
    command = build_command(name, handler)
    about, _, example = inspect.cleandoc(command.help).partition("Example:")
    rows = [
        f"| `{spelling(parameter)}` | {_help(parameter)} |"
        for parameter in command.params
        if not parameter.hidden
    ]
    table = "\n".join(["| Parameter | |", "|---|---|", *rows]) if rows else ""
    return list(
        filter(
            None, (f"### {name}", about.strip(), f"```sh\n{example.strip().strip('`')}\n```", table)
        )
    )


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
