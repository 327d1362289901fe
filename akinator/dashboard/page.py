"""The page: the data, styles and scripts in one file, under a policy that lets nothing else load or run."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import msgspec
from jinja2 import Environment, StrictUndefined

from akinator.dashboard import page_file as pages
from akinator.dashboard.data import Dashboard
from akinator.dashboard.prose import tree
from akinator.ledger import Ledger

_MARK = "<!doctype html><!-- akinator dashboard -->"
_STYLES = ("theme", "frame", "parts", "tabs", "panel", "drawing")
_SCRIPTS = (  # they share one scope, and each uses only those before it
    *("dom", "ledger", "route", "parts", "layout", "drawing", "lineage", "interval"),
    *("tabs/orient", "tabs/rules", "tabs/lessons", "tabs/log", "tabs/playbook", "tabs/search"),
    *("panel", "keys", "main"),
)


def write(ledger: Ledger, path: Path) -> Dashboard:
    """Write a ledger's page, and give what it shows. Anything at the path but an earlier dashboard is refused."""
    pages.require_free(path, _MARK)
    data = ledger.dashboard_data()
    pages.write(path, render(data), _MARK)
    return data


def render(data: Dashboard) -> str:
    styles = "\n".join(_source(f"styles/{name}.css") for name in _STYLES)
    scripts = "\n".join(_source(f"scripts/{name}.js") for name in _SCRIPTS)
    template = Environment(autoescape=True, undefined=StrictUndefined).from_string(
        _source("page.html")
    )
    return _MARK + template.render(
        name=data.name,
        styles=styles,
        scripts=scripts,
        styles_hash=_hash(styles),
        scripts_hash=_hash(scripts),
        data=_embedded(data),
    )


def _embedded(data: Dashboard) -> str:
    """The data with each text parsed. With no `<` left in it, nothing that it holds can end its element."""
    plain = msgspec.to_builtins(data)
    for card in plain["records"].values():
        if "text" in card:
            card["text"] = tree(card["text"])
    return msgspec.json.encode(plain).decode().replace("<", "\\u003c")


def _source(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return f"sha256-{b64encode(sha256(source.encode()).digest()).decode()}"
