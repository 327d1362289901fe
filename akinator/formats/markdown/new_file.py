"""Writing a new Markdown file, with python-frontmatter and ruamel.yaml."""

import io
import re
from collections.abc import Mapping
from typing import Any

from frontmatter import Post, dumps
from frontmatter.default_handlers import YAMLHandler
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq
from ruamel.yaml.representer import RoundTripRepresenter
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from akinator.formats.yaml import writing

# Wider than any frontmatter may be, so that no value is folded over lines.
_NO_WRAPPING = 2**30
_DIGITS_OR_DATE = r"\d+|\d{4}-\d\d?-\d\d?(?:[Tt ]\d.*)?"


class _NullSpellingRepresenter(RoundTripRepresenter):
    """Writes None as `null`, where ruamel.yaml would leave the value out."""

    def represent_data(self, data: Any) -> Any:
        if data is None:
            return self.represent_scalar("tag:yaml.org,2002:null", "null")
        return super().represent_data(data)


class _RuamelHandler(YAMLHandler):
    """Has python-frontmatter write its fields with ruamel.yaml, which keeps order and style."""

    def export(self, metadata: dict[str, object], **kwargs: object) -> str:
        yaml = YAML(pure=True)
        yaml.Representer = _NullSpellingRepresenter
        yaml.width = _NO_WRAPPING
        yaml.indent(mapping=2, sequence=4, offset=2)
        written = io.StringIO()
        yaml.dump(_styled(metadata), written)
        return written.getvalue().removesuffix("\n")


def with_frontmatter(fields: Mapping[str, Any], prose: str) -> str:
    """Return the text of a file with these fields above its prose."""
    post = Post(prose)
    post.metadata.update(fields)
    return f"{dumps(post, _RuamelHandler())}\n"


def _styled(value: Any, in_flow: bool = False) -> Any:
    """Return a value marked up with the style in which ruamel.yaml is to write it."""
    if isinstance(value, Mapping):
        return {_styled(str(key)): _styled(item) for key, item in value.items()}
    if writing.is_list(value):
        is_short = writing.fits_one_line(value)
        items = CommentedSeq(_styled(item, in_flow=is_short) for item in value)
        if is_short:
            items.fa.set_flow_style()
        return items
    if isinstance(value, str) and _needs_quotes(value, in_flow):
        return DoubleQuotedScalarString(value)
    return value


def _needs_quotes(text: str, in_flow: bool) -> bool:
    """Return whether any YAML reader would take a bare text for something else."""
    # ruamel.yaml follows YAML 1.2, and would leave `on`, `no` and `1:30` bare. Most other readers
    # follow 1.1, and would take them for a truth value or a number.
    if writing.scalar(text, in_flow=in_flow) != text:
        return True
    # ruamel.yaml would quote these by itself, but in single quotes, unlike all the others.
    return bool(re.fullmatch(_DIGITS_OR_DATE, text))
