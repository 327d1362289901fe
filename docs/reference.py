"""Writes the generated parts of commands.md and api.md. `make docs` runs it through cog."""

import inspect
import re

from typer.core import TyperOption
from typer.main import get_command

from akinator import Ledger
from akinator.cli import app
from akinator.cli.commands import PANELS
from akinator.ledger.operation import reads


def commands() -> str:
    parts = []
    for panel, names in PANELS.items():
        parts += [f"## {panel}", *(part for name in names for part in _command(name))]
    return "\n\n".join(parts)


def _command(name: str) -> list[str]:
    command = get_command(app.single(name))
    about, _, example = inspect.cleandoc(command.help).partition("Example:")
    rows = [f"| `{_spelling(it)}` | {_help(it)} |" for it in command.params if not it.hidden]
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
    parts = []
    for subject in Ledger.__bases__:
        public = {name: it for name, it in vars(subject).items() if not name.startswith("_")}
        rows = [
            _operation(name, it.function() if isinstance(it, reads) else it)
            for name, it in public.items()
        ]
        title = inspect.getmodule(subject).__doc__.split(".")[0]
        parts.append("\n".join([f"### {title}", "", "| Method | |", "|---|---|", *rows]))
    return "\n\n".join(parts)


def _operation(name: str, function) -> str:
    signature = inspect.signature(function)
    parameters = [it.replace(annotation=it.empty) for it in list(signature.parameters.values())[1:]]
    spelled = re.sub(
        r"\b(?:[a-z_]+\.)+(?=[A-Za-z])", "", str(signature.replace(parameters=parameters))
    )
    summary = " ".join(inspect.getdoc(function).split("\n\n")[0].split())
    return f"| `{name}{spelled}`".replace(" | ", " \\| ") + f" | {summary} |"
