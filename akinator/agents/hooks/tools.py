"""A call of one of an agent's tools, in any agent's spelling.

Hosts run one another's settings and borrow one another's tools, so one table serves them all.
"""

import os
import re
from collections.abc import Callable

from akinator.agents.hooks import patches
from akinator.agents.hooks.payload import Payload
from akinator.agents.hooks.protocol import (
    CellEdit,
    EndedCommand,
    EndedEdit,
    FileAccess,
    FileEdit,
    PlannedCommand,
    PlannedEdit,
    Step,
    TextSwap,
)

# The names of tools, in lower case. Any other tool, such as an MCP server's, is left alone.
_SHELLS = "bash powershell shell run_shell_command run_in_terminal".split()
_READERS = "read read_file view".split()
_EDITORS = """
    write edit multiedit notebookedit strreplace write_file replace create str_replace_editor
    apply_patch applypatch create_file replace_string_in_file multi_replace_string_in_file
    insert_edit_into_file edit_notebook_file editfiles
""".split()

# The names of their arguments.
_FILE = ("file_path", "filePath", "path", "notebook_path", "absolute_path")
_WHOLE_TEXT = ("content", "contents", "file_text")
_OLD_TEXT = ("old_string", "oldString", "old_str")
_NEW_TEXT = ("new_string", "newString", "new_str")
_EVERYWHERE = ("replace_all", "allow_multiple")
_PATCH = ("command", "input", "patch")


class ToolUse:
    """The tool that an event is about, and the steps that it takes."""

    def __init__(self, payload: Payload, cwd: str) -> None:
        self.arguments = payload.encoded_part("tool_input", "toolArgs", plain="input")
        self._name = payload.text("tool_name", "toolName").lower()
        self._cwd = cwd

    @property
    def is_shell(self) -> bool:
        return self._name in _SHELLS

    def before(self) -> tuple[Step, ...]:
        """Return the step that the tool is about to take, if it runs a command or edits."""
        if self.is_shell:
            return (PlannedCommand(self.arguments.text("command")),)
        if edits := self._edits():
            return (PlannedEdit(edits),)
        return ()

    def access(self) -> tuple[Step, ...]:
        """Return the step at which the agent is told what governs the tool's files."""
        if self._reads() and (file := self._file_in(self.arguments)):
            return (FileAccess((file,), is_read=True),)
        if files := self._edited_files():
            return (FileAccess(files),)
        return ()

    def edited(self) -> tuple[Step, ...]:
        """Return the step of a tool that has changed files."""
        if files := self._edited_files():
            return (EndedEdit(files),)
        return ()

    def ended(self, exit_code: int | None, output: str) -> tuple[Step, ...]:
        """Return the step of a shell that has answered."""
        # The answer to a command in the background says only that it was started.
        if self.arguments.flag("run_in_background", "is_background", "isBackground"):
            exit_code = None
        return (EndedCommand(self.arguments.text("command"), exit_code, output),)

    def ended_stating(self, pattern: str, output: str) -> tuple[Step, ...]:
        """Return the step of a shell whose exit code is the one group of a pattern, if there."""
        stated = re.search(pattern, output)
        if stated is None:
            return self.ended(None, output)
        return self.ended(int(stated[1]), output[: stated.start()] + output[stated.end() :])

    def _reads(self) -> bool:
        if self._name in _EDITORS:
            # `str_replace_editor` both reads and edits, as its `command` says.
            return self.arguments.text("command") == "view"
        # An event that names a file but no tool is taken for a read, which is never denied.
        return self._name in _READERS or not self._name

    def _edits(self) -> tuple[FileEdit, ...]:
        if self._name not in _EDITORS or self._reads():
            return ()
        arguments = self.arguments
        if file := self._file_in(arguments):
            return (_edit_of(file, arguments),)
        if replacements := arguments.parts("replacements"):
            return self._edits_by_file(replacements)
        if files := arguments.texts("files"):
            return tuple(FileEdit(self._absolute(file)) for file in files)
        return patches.edits_in(arguments.text(*_PATCH), self._absolute)

    def _edits_by_file(self, replacements: list[Payload]) -> tuple[FileEdit, ...]:
        swaps: dict[str, list[TextSwap]] = {}
        for replacement in replacements:
            if file := self._file_in(replacement):
                swaps.setdefault(file, []).append(_swap_of(replacement))
        return tuple(FileEdit(file, swaps=tuple(each)) for file, each in swaps.items())

    def _edited_files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(edit.file for edit in self._edits()))

    def _file_in(self, arguments: Payload) -> str:
        named = arguments.text(*_FILE)
        return named and self._absolute(named)

    def _absolute(self, file: str) -> str:
        return os.path.abspath(os.path.join(self._cwd, file))


# Returns the step of a shell command from the event that reports its end.
ReadsEnding = Callable[[Payload, ToolUse], tuple[Step, ...]]


def _edit_of(file: str, arguments: Payload) -> FileEdit:
    if arguments.has(*_WHOLE_TEXT):
        return FileEdit(file, whole_text=arguments.text(*_WHOLE_TEXT))
    if arguments.has("new_source"):
        return FileEdit(file, cell=_cell_edit_of(arguments))
    pieces = arguments.parts("edits") or [arguments]
    return FileEdit(file, swaps=tuple(_swap_of(each) for each in pieces if each.has(*_OLD_TEXT)))


def _cell_edit_of(arguments: Payload) -> CellEdit | None:
    mode = arguments.text("edit_mode")
    # A deletion has to send a source too, which is never written.
    if mode == "delete":
        return None
    return CellEdit(
        source=arguments.text("new_source"),
        cell_id=arguments.text("cell_id"),
        cell_type=arguments.text("cell_type"),
        is_new=mode == "insert",
    )


def _swap_of(arguments: Payload) -> TextSwap:
    old = arguments.text(*_OLD_TEXT)
    return TextSwap(old, arguments.text(*_NEW_TEXT), arguments.flag(*_EVERYWHERE))
