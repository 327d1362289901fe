"""The page: data, styles and scripts in one file, under a policy that lets nothing else load."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import get_args

import msgspec
from jinja2 import Environment, StrictUndefined

from akinator.dashboard.data import Dashboard, dashboard
from akinator.dashboard.prose import passages
from akinator.lineage.nodes import Why
from akinator.lineage.phrases import comes_from, leads_to
from akinator.model.errors import Refusal
from akinator.store import disk
from akinator.store.context import Context

_MARK = "<!doctype html><!-- akinator dashboard -->"
_STYLES = "theme frame parts tabs panel drawing".split()
# The scripts share one scope, and each uses only those before it while the page loads.
_SCRIPTS = """
    dom words ledger route memory parts lists
    layout/layers layout/places drawing lineage interval
    tabs/orient tabs/conflicts tabs/rules tabs/lessons tabs/log tabs/playbook tabs/search
    prose panel keys main
""".split()


def write(ctx: Context, file: str | PathLike[str]) -> Dashboard:
    """Write a ledger's page, and return what it shows."""
    path = Path(file)
    # A large ledger takes seconds to gather, so a wrong path is refused before that, too.
    _require_replaceable(path)
    data = dashboard(ctx)
    page = render(data)
    _require_replaceable(path)
    disk.replace(path, page.encode())
    return data


def _require_replaceable(path: Path) -> None:
    """Raise Refusal if the path holds anything but an earlier dashboard."""
    if path.is_symlink():
        what = "a link"  # it could lead anywhere
    elif path.is_dir():
        what = "a folder"
    elif path.exists() and not _is_dashboard(path):
        what = "not an akinator dashboard"
    else:
        return
    raise Refusal(
        f"this is {what}, so it was left as it is",
        "Name another file.",
        file=str(path),
        parameters=("file",),
    )


def _is_dashboard(path: Path) -> bool:
    # Opening a pipe or a device might never return.
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        return stream.read(len(_MARK)) == _MARK


def render(data: Dashboard) -> str:
    """Return the page's HTML."""
    styles = "\n".join(_source(f"styles/{name}.css") for name in _STYLES)
    scripts = "\n".join(_source(f"scripts/{name}.js") for name in _SCRIPTS)
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    template = environment.from_string(_source("page.html"))
    return _MARK + template.render(
        name=data.name,
        styles=styles,
        scripts=scripts,
        styles_hash=_policy_hash(styles),
        scripts_hash=_policy_hash(scripts),
        data=_embedded(data),
    )


def _embedded(data: Dashboard) -> str:
    """Return the data as the scripts read it: with texts in passages, and the words for edges."""
    plain = msgspec.to_builtins(data)
    for card in plain["records"].values():
        if "text" in card:
            literal_lines = card.pop("literal_lines", ())
            card["passages"] = passages(card.pop("text"), card["title"], literal_lines)
    plain["phrases"] = {
        why: {"leads_to": leads_to(why), "comes_from": comes_from(why)} for why in get_args(Why)
    }
    # With no `<` left in it, nothing that the data holds can end its element.
    return msgspec.json.encode(plain).decode().replace("<", "\\u003c")


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _policy_hash(source: str) -> str:
    """Return the name by which a content security policy allows exactly this script or style."""
    digest = sha256(source.encode()).digest()
    return f"sha256-{b64encode(digest).decode()}"
