"""Relate the claims of one mandate to each other. A mandate is taken not to contradict itself."""

from msgspec.structs import replace

from akinator.conflicts.grammar.claims import NO_TERMS, Choice, Claim, Stance, Terms


def with_rival(claims: list[Claim], other_half: list[Claim]) -> list[Claim]:
    """Return one half of "this rather than that", with each stance told what the other names."""
    rival = _stance_terms(other_half) - _stance_terms(claims)
    result: list[Claim] = []
    for claim in claims:
        if isinstance(claim, Stance):
            claim = replace(claim, rival=rival)
        result.append(claim)
    return result


def reconcile(claims: list[Claim]) -> list[Claim]:
    """Return the claims, with each one widened or narrowed so that it agrees with the rest."""
    stances = [claim for claim in claims if isinstance(claim, Stance)]
    choices = [claim for claim in claims if isinstance(claim, Choice)]
    result: list[Claim] = []
    for claim in claims:
        if isinstance(claim, Stance):
            claim = _with_own_exceptions(claim, stances)
        elif isinstance(claim, Choice):
            claim = _with_fellow_picks(claim, choices)
        result.append(claim)
    return result


def _stance_terms(claims: list[Claim]) -> Terms:
    return NO_TERMS.union(*[claim.terms for claim in claims if isinstance(claim, Stance)])


def _with_own_exceptions(stance: Stance, stances: list[Stance]) -> Stance:
    """Read "avoid mocks; use mocks for payments" as a ban with an exception for payments."""
    for other in stances:
        is_opposed = other.wanted != stance.wanted and other.head == stance.head
        if is_opposed and other.terms > stance.terms:
            exception = (other.thing | other.means | other.case) - stance.terms
            stance = replace(stance, unless=stance.unless | exception)
    return stance


def _with_fellow_picks(choice: Choice, choices: list[Choice]) -> Choice:
    """Read "use Jest or Vitest" as one choice with two picks."""
    for other in choices:
        if other.among != choice.among or other.role != choice.role:
            continue
        subject = choice.subject - other.picked
        if subject == other.subject - choice.picked:
            choice = replace(choice, picked=choice.picked | other.picked, subject=subject)
    return choice
