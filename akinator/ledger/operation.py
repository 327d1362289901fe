"""How a subject's function becomes a method of `Ledger`."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, wraps
from importlib import import_module
from os import PathLike
from threading import RLock
from typing import TYPE_CHECKING, Any, Concatenate, Generic, ParamSpec, TypeVar, get_origin

from akinator.store.context import Context

P = ParamSpec("P")
R = TypeVar("R")

if TYPE_CHECKING:
    import akinator as subjects
else:

    class _Package:
        """Stands for `akinator`, and imports each module when it is first named."""

        def __init__(self, name: str) -> None:
            self._name = name

        def __getattr__(self, name: str) -> Any:
            module = import_module(f"{self._name}.{name}")
            return _Package(module.__name__) if hasattr(module, "__path__") else module

    subjects = _Package("akinator")

__all__ = ["Operations", "as_list", "reads", "subjects", "writes"]


class Operations:
    _context: Context
    _turn: RLock


class reads(Generic[P, R]):
    """An operation that sees the files as they are now, and outlives a broken index.

    It names its function through a lambda, which keeps the function's types and puts off its import.
    """

    def __init__(self, function: Callable[[], Callable[Concatenate[Context, P], R]]) -> None:
        self.function = function

    def __get__(self, ledger: Operations | None, owner: type) -> Callable[P, R]:
        function = self.function()

        @wraps(function)
        def method(*args: P.args, **kwargs: P.kwargs) -> R:
            assert ledger is not None
            ctx, call = ledger._context, _bound(function, ledger._context, args, kwargs)
            with ledger._turn:
                ctx.reload()
                return ctx.retrying(lambda: self._run(ctx, call))

        return method

    def _run(self, ctx: Context, call: Callable[[], R]) -> R:
        return call()


class writes(reads[P, R]):
    """An operation that holds the lock throughout, and writes nothing if it is refused."""

    def _run(self, ctx: Context, call: Callable[[], R]) -> R:
        with ctx.write.change():
            return call()


def as_list(value: Any) -> Any:
    """A string is a `Sequence[str]` too, so no type checker stops `on="07"` from meaning `0` and `7`."""
    if value == "":
        return []
    return [value] if isinstance(value, str | bytes | PathLike | Mapping) else value


def _bound(
    function: Callable[..., R], ctx: Context, args: Sequence[Any], kwargs: Mapping[str, Any]
) -> Callable[[], R]:
    """The call, in which one item stands for a list of one wherever the function takes a `Sequence`."""

    def given(name: str, value: Any) -> Any:
        return (
            as_list(value) if get_origin(function.__annotations__.get(name)) is Sequence else value
        )

    names = function.__code__.co_varnames[1 : function.__code__.co_argcount]
    placed = [*map(given, names, args), *args[len(names) :]]
    return partial(
        function, ctx, *placed, **{name: given(name, value) for name, value in kwargs.items()}
    )
