"""A knowledge ledger on plain files.

`Ledger` is the API. The errors that it raises and the types that it returns are exported here too.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from akinator.public import *  # noqa: F403
else:
    # Most programs need only these, and `public` imports every feature.
    _QUICK_IMPORTS = {
        "Ledger": "akinator.ledger",
        "Router": "akinator.playbook.router",
        "StandaloneRouter": "akinator.playbook.fleet.standalone",
        "Fault": "akinator.model.errors",
        "LedgerError": "akinator.model.errors",
        "Refusal": "akinator.model.errors",
    }

    def _module(name: str):
        # The hook never comes here, and importlib would be 2% of its time.
        from importlib import import_module

        return import_module(name)

    def __getattr__(name: str) -> object:
        """Import a public name on first use, so that a command pays only for what it runs."""
        if name in _QUICK_IMPORTS:
            return getattr(_module(_QUICK_IMPORTS[name]), name)
        # Python also asks here for each submodule before it imports one.
        if name[:1].isupper() or name == "__all__":
            public = _module("akinator.public")
            if name == "__all__" or name in public.__all__:
                return getattr(public, name)
        raise AttributeError(f"module 'akinator' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return _module("akinator.public").__all__
