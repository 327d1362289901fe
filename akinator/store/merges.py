"""Following `merged_into` from one failure to the next."""


def survivors(steps: dict[str, str]) -> dict[str, str]:
    """Return the failure at the end of each merged one's way.

    Two branches may each merge one failure into the other. The first id of such a ring remains.

    :param steps: The id that each merged failure names, by its own.
    """
    ends: dict[str, str] = {}
    for start in steps:
        way: dict[str, int] = {}
        here = start
        while here in steps and here not in ends and here not in way:
            way[here] = len(way)
            here = steps[here]
        if here in way:
            here = min(list(way)[way[here] :])
        ends |= dict.fromkeys(way, ends.get(here, here))
    return {name: ends[name] for name in steps if ends[name] != name}
