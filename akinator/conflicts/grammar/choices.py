"""Finds the choices that a stance makes: one of a known set of rivals, or a way, place or actor for a job."""

from collections.abc import Iterator

from akinator.conflicts.grammar.frames import Frame, Noun
from akinator.conflicts.grammar.stances import head_of
from akinator.conflicts.grammar.tokens import Token
from akinator.conflicts.grammar.types import NONE, Choice, Force, Stance, Terms
from akinator.conflicts.grammar.vocabulary import Vocabulary

OPEN = ("way", "actor")
DIRECT = "direct"

_NO_PICKS = ("when", "which", "purpose")


def choices(
    stance: Stance, roles: dict[str, Noun], frame: Frame, label: Terms, words: Vocabulary
) -> Iterator[Choice]:
    only = {it.role for it in frame.phrases if it.only}
    own = frozenset(
        [
            it.term
            for role, noun in roles.items()
            if role != "which"
            for it in noun
            if it.part != "number"
        ]
    )
    own -= words.vague

    def choice(
        among: str, picked: Terms, subject: Terms, role: str, noun: Noun, *, shaky: bool = False
    ) -> Choice:
        return Choice(
            says=" ".join([it.text for it in noun]),
            force=stance.force,
            when=stance.when - picked,
            unless=stance.unless,
            settings=stance.settings - picked,
            shaky=shaky
            or stance.shaky
            or (stance.excess and among not in OPEN and (frame.hedged or frame.sparing)),
            among=among,
            picked=picked,
            subject=subject,
            sole=role in only,
            named=all(it.named or it.term in words.common for it in noun)
            and any(it.named for it in noun),
            action=stance.action,
            role="route"
            if role == "means" and any(it.word in ("through", "via") for it in frame.phrases)
            else role,
        )

    for role, noun in roles.items() if stance.force > Force.ALLOWED or stance.excess else ():
        for token in noun if role not in _NO_PICKS else [it for it in noun if it.part == "order"]:
            term = _program(token, words) if token.code else token.term
            for among in words.choices.get(term, ()):
                side, job = words.sides[among, term], words.jobs[among]
                subject, shaky = own - side - {token.term}, False
                if among in words.needs_subject:
                    subject |= label - side if subject <= job else NONE
                elif among in words.products:  # "Laravel's Eloquent ORM" is one name
                    subject -= {it.term for it in noun if it.named} - job
                    uses_part = (
                        token is noun[0] and token.named and frame.light and not frame.verbs
                    )  # "use Jest's mocks"
                    shaky = not uses_part and _only_mentions(token, role, noun, frame, job, words)
                    shaky |= term != token.term and any(
                        it.word == "if" for it in frame.phrases
                    )  # "if it uses Maven, run `mvn test`"
                else:
                    shaky = (frame.hedged and not token.named) or _only_mentions(
                        token, role, noun, frame, job, words
                    )
                yield choice(among, side, subject, role, [token], shaky=shaky)
    if frame.light == "keep":
        kept = Token("word", words.term("retain"), "keep", "keep")
        for among in words.choices[kept.term]:
            yield choice(among, frozenset((kept.term,)), own, "verb", [kept])
    if DIRECT in own:
        token = next(it for noun in roles.values() for it in noun if it.term == DIRECT)
        yield choice("way", frozenset((DIRECT,)), own - {DIRECT}, "", [token])
    for role in ("means", "place", "actor"):
        picked: Terms = getattr(stance, role)
        if (
            picked
            and (stance.action or stance.thing)
            and (role != "actor" or stance.action or role in only)
        ):
            wider = picked.union(*[words.broader.get(it, NONE) for it in picked])
            yield choice(
                "actor" if role == "actor" else "way",
                wider,
                own - picked - stance.when,
                role,
                roles[role],
            )
    if stance.thing and not stance.action and stance.purpose:
        noun = roles["thing"]
        if "thing" in only or head_of(noun).named:
            yield choice("way", stance.thing, stance.purpose | stance.place, "thing", noun)


def _program(code: Token, words: Vocabulary) -> str:
    """A command such as `pnpm install` picks its program."""
    term = words.term(code.text.strip("`").partition(" ")[0])
    return code.term if words.products.isdisjoint(words.choices.get(term, ())) else term


def _only_mentions(
    token: Token, role: str, noun: Noun, frame: Frame, job: Terms, words: Vocabulary
) -> bool:
    """To "use pnpm" is to pick it. To "review the pnpm lockfile" is not."""
    at = noun.index(token)
    if (
        role in ("thing", "place")
        and frame.verbs
        and not any(it.term in job | words.producing for it in frame.verbs)
    ):
        return True
    if role == "thing" and frame.light.startswith("writ") and any(it.plural for it in noun[:at]):
        return True
    described = {it.term for it in noun[at + 1 :] if it.part == "word"}
    return bool(described - job - words.hollow - words.common - words.vague)
