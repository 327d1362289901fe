"""Whether a path that is not there is a mistake that a maintainer would mend.

It is, unless one of the reasons below applies. In each list, those that ask git come last.
"""

from collections.abc import Callable

from akinator.stale.paths.doubts import general, never_there, removed
from akinator.stale.paths.missing import MissingPath

Doubt = Callable[[MissingPath], bool]

_OF_ANY_NAME: list[Doubt] = [
    general.is_for_others,
    general.is_a_package,
    general.is_excused,
    general.is_sample_output,
    general.is_elsewhere,
]
_OF_A_NAME_IN_OTHER_CASE: list[Doubt] = [*_OF_ANY_NAME, general.is_a_title]
_OF_A_REMOVED_NAME: list[Doubt] = [
    *_OF_ANY_NAME,
    removed.is_a_tray,
    removed.is_a_glob_of_notes,
    removed.lay_in_a_library,
    removed.is_in_an_imagined_tree,
    removed.may_be_made_by_a_skill,
    removed.may_be_told_as_history,
    removed.may_mean_its_double,
    removed.may_mean_a_namesake,
    removed.may_be_a_later_pattern,
]
_OF_AN_UNKNOWN_NAME: list[Doubt] = [
    *_OF_ANY_NAME,
    never_there.is_in_other_language,
    never_there.may_be_a_pattern,
    never_there.is_made_up,
    never_there.is_on_a_users_machine,
    never_there.may_be_in_another_repository,
    never_there.is_made_on_the_page,
    never_there.is_said_in_passing,
]
# A link is there to be followed, whatever its sentence says.
_OF_ANY_LINK: list[Doubt] = [general.is_for_others]
_OF_AN_UNKNOWN_LINK: list[Doubt] = [
    *_OF_ANY_LINK,
    never_there.is_made_up,
    never_there.shows_how_to_link,
    never_there.may_be_a_web_page,
    never_there.is_on_a_copied_page,
]


def is_certain(path: MissingPath) -> bool:
    """Return whether the finding is certain, and not only possible."""
    return not any(applies(path) for applies in _doubts_of(path))


def _doubts_of(path: MissingPath) -> list[Doubt]:
    fate = path.trace.fate
    if path.mention.form in ("link", "import"):
        return _OF_AN_UNKNOWN_LINK if fate == "unknown" else _OF_ANY_LINK
    if fate == "respelled":
        return _OF_A_NAME_IN_OTHER_CASE
    if fate == "removed":
        return _OF_A_REMOVED_NAME
    return _OF_AN_UNKNOWN_NAME
