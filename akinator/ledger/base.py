"""How a feature's function runs as one operation on an open ledger."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from threading import RLock
from typing import Concatenate, ParamSpec, TypeVar, cast

from msgspec import Struct, structs

from akinator.formats import new_text
from akinator.model.errors import Refusal
from akinator.store.areas import Area
from akinator.store.context import Context
from akinator.store.gaps import Gap, describe_gaps, gaps_behind_answer

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Item = TypeVar("Item")


class LedgerBase:
    """The open store, and the two ways in which a method calls into a feature.

    Each method imports its feature when it is called, so a command loads only the code it runs.
    """

    _context: Context
    _thread_lock: RLock
    _on_gaps: Callable[[list[Gap]], object] | None
    # The areas that a call need not check against their files, if an earlier one has.
    _areas_kept_between_calls: tuple[Area, ...] = ()

    def _read(
        self,
        function: Callable[Concatenate[Context, Parameters], Result],
        /,
        *args: Parameters.args,
        **kwargs: Parameters.kwargs,
    ) -> Result:
        """Call a function on the files as they are now, and report any that it could not read."""

        def and_report(ctx: Context) -> Result:
            with self._explaining_refusal():
                result = function(ctx, *args, **kwargs)
            self._report_gaps()
            return result

        return self._call(and_report)

    def _write(
        self,
        function: Callable[Concatenate[Context, Parameters], Result],
        /,
        *args: Parameters.args,
        **kwargs: Parameters.kwargs,
    ) -> Result:
        """Call a function under the clone's lock. Its writes land only if it returns.

        If it redacts anything or moves the log, the `notes` of its result say so.
        """

        def as_one_change(ctx: Context) -> Result:
            with (
                ctx.write.change(),
                new_text.watching_redactions() as redacted_kinds,
                self._explaining_refusal(),
            ):
                result = function(ctx, *args, **kwargs)
            if redacted_kinds:
                result = _with_note(result, new_text.announcement(redacted_kinds))
            for note in ctx.write.notes:
                result = _with_note(result, note)
            return result

        return self._call(as_one_change)

    def _call(self, function: Callable[[Context], Result], *, refresh: bool = True) -> Result:
        """Call a function on the files as they are now, and again if the index was broken."""
        ctx = self._context
        with self._thread_lock:
            if refresh:
                ctx.reload(keep=self._areas_kept_between_calls)
            return ctx.retrying(lambda: function(ctx))

    @contextmanager
    def _explaining_refusal(self) -> Iterator[None]:
        """Report the gaps on a refusal too: a record that was not found may be in one."""
        try:
            yield
        except Refusal as refusal:
            self._report_gaps(already_said=str(refusal))
            raise

    def _report_gaps(self, already_said: str = "") -> None:
        """Hand over what the operation could not read, unless a message has named it all."""
        if self._on_gaps is None:
            return
        gaps = gaps_behind_answer(self._context)
        if any(line not in already_said for line in describe_gaps(gaps)):
            self._on_gaps(gaps)


def _with_note(result: Result, note: str) -> Result:
    """Return a result with one more note. Each write that takes prose has `notes`."""
    if isinstance(result, Struct) and hasattr(result, "notes"):
        return cast(Result, structs.replace(result, notes=[*result.notes, note]))
    return result


def as_list(items: Item | Sequence[Item]) -> Sequence[Item]:
    """Return one item as a list of one, an empty string as no items, and a list as it is.

    A string is itself a sequence, so without this `on="07"` would mean `0` and `7`.
    """
    if items == "":
        return []
    if isinstance(items, str | bytes | PathLike | Mapping):
        return [cast(Item, items)]
    return cast(Sequence[Item], items)
