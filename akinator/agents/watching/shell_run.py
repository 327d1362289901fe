"""A line of shell that an agent ran, and the little of it that may be stored."""

from functools import cached_property
from pathlib import Path

from akinator.formats.error_lines import error_lines
from akinator.formats.new_text import free_text
from akinator.formats.shell_line import read_line
from akinator.model.results import clipped

_LONGEST_COMMAND = 200
_LONGEST_ERROR = 300


class ShellRun:
    """A line that has ended. Its exit code is None if the agent did not say."""

    def __init__(self, root: Path, typed: str, exit_code: int | None, output: str) -> None:
        self.typed = typed
        self._storable = typed.encode(errors="replace").decode()
        self.line = read_line(self._storable)
        self.exit_code = exit_code
        # An error is the same in every checkout, and the log is no place for a home folder's name.
        self.output = output.replace(f"{root}/", "")

    @cached_property
    def command(self) -> str:
        """The start of the line, redacted."""
        return clipped(free_text(self._storable), _LONGEST_COMMAND)

    @cached_property
    def error_lines(self) -> list[str]:
        """The lines that state an error, not redacted."""
        return error_lines(self.output)

    @cached_property
    def error(self) -> str:
        """The first of those lines, redacted, or "" if there is none or the line did not fail."""
        if not self.exit_code or not self.error_lines:
            return ""
        from akinator.decisions.command_outcomes import redacted_output

        return clipped(redacted_output(self.error_lines[0], self._storable), _LONGEST_ERROR)
