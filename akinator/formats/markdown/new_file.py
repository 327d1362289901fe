"""Writing a new Markdown file, with python-frontmatter and ruamel.yaml."""

import io
from collections.abc import Mapping
from typing import Any

from frontmatter import Post, dumps
from frontmatter.default_handlers import YAMLHandler
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from akinator.formats.yaml import writing

# Wider than any frontmatter may be, so that no value is folded over lines.
_NO_WRAPPING = 2**30


class _RuamelHandler(YAMLHandler):
    """Has python-frontmatter write its fields with ruamel.yaml, which keeps order and style."""

    def export(self, metadata: dict[str, object], **kwargs: object) -> str:
        yaml = YAML(pure=True)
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
        is_short = len(writing.lines("list", value)) == 1
        items = CommentedSeq(_styled(item, in_flow=is_short) for item in value)
        if is_short:
            items.fa.set_flow_style()
        return items
    if not isinstance(value, str):
        return value
    # ruamel.yaml follows YAML 1.2, and would leave `on`, `no` and `1:30` bare. Most other readers
    # follow 1.1, and would take them for a truth value or a number.
    if writing.scalar(value, in_flow=in_flow) != value or value.isdigit():
        return DoubleQuotedScalarString(value)
    return value
