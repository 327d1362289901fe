"""Reading the patches of the `apply_patch` tool, which Codex and Copilot have."""

from collections.abc import Callable

from akinator.agents.hooks.protocol import FileEdit

_ADD = "*** Add File:"
_UPDATE = "*** Update File:"
_DELETE = "*** Delete File:"
_MOVE = "*** Move to:"
_END = "*** End Patch"


def edits_in(patch: str, absolute: Callable[[str], str]) -> tuple[FileEdit, ...]:
    """Return what a patch does to each file that it names."""
    sections: list[list[str]] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        if line.startswith(_END):
            break
        if line.startswith((_ADD, _UPDATE, _DELETE)):
            sections.append([line])
        elif sections:
            sections[-1].append(line)
    return tuple(_edit_of(section[0], section[1:], absolute) for section in sections)


def _edit_of(heading: str, lines: list[str], absolute: Callable[[str], str]) -> FileEdit:
    file = absolute(_named_in(heading))
    if heading.startswith(_DELETE):
        return FileEdit(file, whole_text="")
    if heading.startswith(_ADD):
        return FileEdit(file, whole_text="".join(f"{line[1:]}\n" for line in lines))
    if lines and lines[0].startswith(_MOVE):
        return FileEdit(absolute(_named_in(lines[0])), hunks=tuple(lines[1:]), moved_from=file)
    return FileEdit(file, hunks=tuple(lines))


def _named_in(heading: str) -> str:
    return heading.partition(":")[2].strip()
