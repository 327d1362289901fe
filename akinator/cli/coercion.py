"""Hand a command its text as it was typed, so that Typer need not import pydantic.

Typer validates every parameter through pydantic, even one that is absent. That import is a quarter
of a short command's time, and only a number or a choice that was typed needs it.
"""

from typing import Any


class _OnDemand:
    """Stands in for Typer's coercion of a parameter, and calls on it only to convert a value."""

    def coerce(self, value: Any, param: Any, ctx: Any) -> Any:
        if value is None:
            return None
        if _is_text(param):
            return list(value) if param.type_descriptor.is_variadic else value
        if value is param.default:
            return value
        typers_own = type(param).get_runtime_param(param)
        return typers_own.coerce(value, param=param, ctx=ctx)


def coerced_on_demand(parameters: list[Any]) -> list[Any]:
    """Return the parameters, now validated only where that could change or refuse a value."""
    for parameter in parameters:
        parameter.get_runtime_param = _OnDemand
    return parameters


def _is_text(parameter: Any) -> bool:
    described = parameter.type_descriptor
    parser = described.parameter_info.parser
    return parser is str or (parser is None and described.item_type is str)
