"""The cells of a Jupyter notebook, as their author typed them and not as JSON escapes them."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from akinator.patterns import languages
from akinator.patterns.templates import UNMOVED_LINES, MappedText

_SUFFIX = ".ipynb"
# A part's suffix says how `code` patterns treat it. They pass over prose, and in what has the
# notebook's own suffix they can only warn.
_PROSE = ".txt"
_UNPARSED = _SUFFIX
_PYTHON = ".py"
# Kernels and cell magics whose language is none that a `code` pattern can be written in.
_WITHOUT_GRAMMAR = ("julia", "latex", "markdown", "matlab", "octave", "perl", "r", "sql")
# Cell magics that run the cell in the kernel's own language.
_WRAPPERS = ("capture", "debug", "prun", "time", "timeit")

_CELL_MAGIC = re.compile(r"\s*%%(?:script +)?(?P<name>\w+)")
# `!= b` and `% b` only continue an expression. Strings and comments are matched to pass over them.
_MAGIC_LINE_OR_TEXT = re.compile(
    r"""^(?P<magic>[ \t]*(?:\w+[ ]*=[ ]*)?(?:!(?!=)|%%?[A-Za-z]).*)
      | (?P<long>["]{3}|[']{3}) (?s:\\.|.)*? (?:(?P=long)|\Z)
      | (?P<short>["']) (?:\\.|.)*? (?:(?P=short)|$)
      | \#.*""",
    re.MULTILINE | re.VERBOSE,
)
_SOURCE_KEY = re.compile(r'"source"\s*:\s*')
_OUTPUTS_KEY = re.compile(r'"outputs"\s*:\s*')
_JSON_STRING = re.compile(r'"(?>(?:[^"\\]++|\\.)*)"')


class FilePart(NamedTuple):
    """A file, or a piece of one that is searched by itself.

    :param name: A path whose suffix gives the language.
    :param file_lines: For each of its lines, the number of the line that holds it in the file.
    """

    name: str
    content: bytes
    file_lines: Sequence[int] = UNMOVED_LINES


class _Cell(msgspec.Struct):
    cell_type: str
    source: str | list[str]


class _LanguageInfo(msgspec.Struct):
    name: str = ""


class _Kernel(msgspec.Struct):
    language: str = ""


class _Metadata(msgspec.Struct):
    language_info: _LanguageInfo | None = None
    kernelspec: _Kernel | None = None

    @property
    def language(self) -> str:
        """The language of the cells. A kernel may give a name of its own, such as `pyspark`."""
        if self.language_info and self.language_info.name:
            return self.language_info.name
        if self.kernelspec and self.kernelspec.language:
            return self.kernelspec.language
        return "python"


class _Notebook(msgspec.Struct):
    cells: list[_Cell]
    metadata: _Metadata = msgspec.field(default_factory=_Metadata)


def is_notebook(path: str) -> bool:
    """Return whether a file has the name of a notebook."""
    return path.lower().endswith(_SUFFIX)


def parts(path: str, content: bytes) -> list[FilePart]:
    """Return a notebook's cells, and its metadata. A damaged notebook is one part."""
    try:
        text = _without_outputs(content.decode(errors="replace"))
        notebook = msgspec.convert(json.loads(text), _Notebook)
        places = list(_places_of_sources(text, notebook.cells))
    except (ValueError, RecursionError):
        return [FilePart(path, content)]

    kernel = _suffix_for(notebook.metadata.language)
    found = []
    around_cells = []
    line = 1
    read_to = 0
    for cell, place in zip(notebook.cells, places, strict=True):
        line += text.count("\n", read_to, place.start)
        source = text[place]
        found += _parts_of_cell(path, cell, _unescaped(source, line), kernel)
        line_ends = source.count("\n")
        around_cells += [text[read_to : place.start], "\n" * line_ends]
        line += line_ends
        read_to = place.stop
    around_cells.append(text[read_to:])
    return [*found, FilePart(path + _PROSE, "".join(around_cells).encode())]


def typed_lines(path: str, text: str) -> dict[int, str]:
    """Return what was typed on each line of a notebook's file that holds any, by its number."""
    typed: dict[int, list[str]] = {}
    for part in parts(path, text.encode(errors="replace")):
        for number, line in zip(part.file_lines, part.content.decode().split("\n"), strict=False):
            if line.strip():
                typed.setdefault(number, []).append(line)
    return {number: "\n".join(lines) for number, lines in typed.items()}


def _without_outputs(text: str) -> str:
    """Return a notebook without what its cells printed, which nobody typed. No line moves."""
    decoder = json.JSONDecoder()
    kept = []
    read_to = 0
    while key := _OUTPUTS_KEY.search(text, read_to):
        _, end = decoder.raw_decode(text, key.end())
        line_ends = text.count("\n", key.end(), end)
        kept += [text[read_to : key.end()], "[]", "\n" * line_ends]
        read_to = end
    return "".join([*kept, text[read_to:]])


def _places_of_sources(text: str, cells: list[_Cell]) -> Iterator[slice]:
    """Yield where each cell's source stands, which the JSON parser does not say."""
    decoder = json.JSONDecoder()
    keys = _SOURCE_KEY.finditer(text)
    for cell in cells:
        # Metadata may have keys of the same name.
        for key in keys:
            value, end = decoder.raw_decode(text, key.end())
            if value == cell.source:
                yield slice(key.end(), end)
                break
        else:
            raise ValueError("a cell's source was not found")


def _unescaped(source: str, line: int) -> MappedText:
    """Return the text of a JSON string or a list of them, which starts on the given line."""
    pieces = []
    file_lines: list[int] = []
    starts_line = True
    counted_to = 0
    for string in _JSON_STRING.finditer(source):
        line += source.count("\n", counted_to, string.start())
        counted_to = string.start()
        piece = json.loads(string[0]).replace("\r\n", "\n")
        if not piece:
            continue
        if starts_line:
            file_lines.append(line)
        file_lines += [line] * piece.removesuffix("\n").count("\n")
        starts_line = piece.endswith("\n")
        pieces.append(piece)
    return MappedText("".join(pieces).removesuffix("\n"), file_lines)


def _parts_of_cell(path: str, cell: _Cell, source: MappedText, kernel: str) -> list[FilePart]:
    """Return a cell's text. IPython's own lines, such as `!ls`, are a part by themselves."""
    suffix = _suffix_of_cell(cell, source.text, kernel)
    lines_by_suffix: dict[str, list[tuple[int, str]]] = {}
    magic_starts = _starts_of_magics(source.text) if suffix == _PYTHON else set()
    start = 0
    for number, line in zip(source.file_lines, source.text.split("\n"), strict=False):
        suffix_of_line = _UNPARSED if start in magic_starts else suffix
        lines_by_suffix.setdefault(suffix_of_line, []).append((number, line))
        start += len(line) + 1
    return [_part(path + each, lines) for each, lines in lines_by_suffix.items()]


def _starts_of_magics(code: str) -> set[int]:
    """Return the offset of each of IPython's own lines. A line inside a string is none."""
    return {match.start() for match in _MAGIC_LINE_OR_TEXT.finditer(code) if match["magic"]}


def _part(name: str, lines: list[tuple[int, str]]) -> FilePart:
    text = "\n".join(line for _, line in lines)
    return FilePart(name, text.encode(errors="replace"), [number for number, _ in lines])


def _suffix_of_cell(cell: _Cell, text: str, kernel: str) -> str:
    if cell.cell_type != "code":
        return _PROSE
    magic = _CELL_MAGIC.match(text)
    if magic is None or magic["name"] in _WRAPPERS:
        return kernel
    return _suffix_for(magic["name"])


def _suffix_for(language: str) -> str:
    """Return the suffix for code in a language, whose name may end in a version, as `C++17`."""
    name = language.lower().rstrip("0123456789")
    if name in _WITHOUT_GRAMMAR:
        return _PROSE
    grammar = languages.by_name(name)
    if grammar is None:
        return _UNPARSED
    return grammar.suffixes[0]
