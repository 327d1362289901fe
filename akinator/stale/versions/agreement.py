"""Whether what manifests ask for bears out a version in a line."""

from collections.abc import Sequence

from akinator.stale.versions.mentions import VersionMention
from akinator.stale.versions.protocol import Requirement
from akinator.stale.versions.ranges import compare


def deciding(mention: VersionMention, requirements: Sequence[Requirement]) -> list[Requirement]:
    """Return the requirements that a mention is about: what is supported, or what is in use."""
    role = "supported" if mention.is_minimum else "pinned"
    return [found for found in requirements if found.role == role] or list(requirements)


def agrees(mention: VersionMention, requirements: Sequence[Requirement]) -> bool:
    """Return whether any manifest bears a mention out, or asks for something that is not known."""
    version = mention.version
    for requirement in requirements:
        lowest = [allowed.lowest for allowed in requirement.ranges if allowed.lowest]
        if requirement.role != "pinned" and any(compare(version, low) == 0 for low in lowest):
            return True
    for requirement in deciding(mention, requirements):
        # "React 18+" is true of React 19, but "Go 1.24+" is false once 1.24 cannot build the code.
        is_met_by_later = mention.is_minimum and requirement.role != "supported"
        if not requirement.ranges or any(allowed.admits(version) for allowed in requirement.ranges):
            return True
        if is_met_by_later and any(allowed.reaches(version) for allowed in requirement.ranges):
            return True
    return False
