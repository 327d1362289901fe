"""Why a rule is suspended with no one asking. Routing and new cases both find such grounds."""

from typing import NamedTuple


class Grounds(NamedTuple):
    """Why a rule must stop.

    :ivar cause: One of a few fixed phrases, so that a repeat is the same failure.
    :ivar cases: The cases against the rule. They do not suspend it again after a resume.
    """

    cause: str
    detail: str
    cases: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.cause} ({self.detail})"


def changed_kind(detail: str) -> Grounds:
    return Grounds("changed kind digest", detail)


def changed_kind_in_settings(kind_digest: str) -> Grounds:
    return changed_kind(f"akinator.toml now has {kind_digest}")
