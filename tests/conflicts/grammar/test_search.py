import random

from akinator.conflicts.grammar import families
from akinator.conflicts.grammar.compare import strongest
from akinator.conflicts.grammar.parse import Parser
from akinator.conflicts.grammar.search import search

PARSER = Parser()
NOUNS = [
    "invoice",
    "refund",
    "coupon",
    "tenant",
    "webhook",
    "ledger",
    "quota",
    "receipt",
    "shipment",
]
FORMS = [
    "Always encrypt the {} {}.",
    "Never encrypt the {} {} in a {} job.",
    "Never encrypt {}s.",
    "Keep {} {}s under {n} lines.",
]


class Rules:
    """Each rule is a folder and its mandates."""

    def __init__(self, rules):
        self.rules, self.asked = rules, set()

    def count(self, rule):
        return len(self.rules[rule][1])

    def claims(self, rule, number):
        self.asked.add(rule)
        return PARSER.claims(self.rules[rule][1][number])

    def scope(self, rule):
        return (self.rules[rule][0],)

    def prefixes(self, rule):
        return {self.rules[rule][0]}

    def overlap(self, one, other):
        rule, other = one[0], other[0]
        folders = sorted(self.rules[it][0] for it in (rule, other))
        return not folders[0] or f"{folders[1]}/".startswith(f"{folders[0]}/")

    def stands_for_others(self, one, other):
        return True

    def search(self, earlier=None):
        return search(
            {name: repr(rule) for name, rule in self.rules.items()}, self, PARSER.words, earlier
        )


def random_rule(rng):
    mandates = [
        rng.choice(FORMS).format(*rng.sample(NOUNS, 3), n=rng.choice([10, 20])) for _ in range(2)
    ]
    return rng.choice(["", "a", "a/b", "c"]), mandates


def conflicts(found):
    return {(it.one, it.other) for it in found.matches() if it.verdict.certain}


def test_the_index_finds_what_comparing_every_pair_finds():
    rng = random.Random(1)
    book = Rules({f"r{number:02}": random_rule(rng) for number in range(12)})
    places = [(rule, number) for rule in book.rules for number in range(2)]
    pairs = [
        (one, other)
        for one in places
        for other in places
        if one < other and book.overlap(one, other)
    ]
    judged = {pair: strongest(*(book.claims(*it) for it in pair), PARSER.words) for pair in pairs}
    assert (
        conflicts(book.search())
        == {pair for pair, verdict in judged.items() if verdict and verdict.certain}
        != set()
    )


def test_a_search_taken_up_again_equals_a_fresh_one(monkeypatch):
    monkeypatch.setattr(families, "_BUDGET", 1000)  # so that words become crowded in a small ledger
    rng = random.Random(2)
    book = Rules({f"r{number}": random_rule(rng) for number in range(50)})
    found, crowds = book.search(), set()
    for _ in range(25):
        for _ in range(3):
            book.rules[f"r{rng.randrange(400)}"] = random_rule(rng)
        del book.rules[rng.choice(sorted(book.rules))]
        found = book.search(found)
        crowds.add(len(found.crowded))
        assert set(found.matches()) == set(book.search().matches())
    assert len(crowds) > 1, "the edits must make some word crowded, or free it"


def test_an_edit_reads_only_related_rules():
    book = Rules({f"r{number}": ("", [f"Always encrypt widget{number}."]) for number in range(100)})
    earlier = book.search()
    book.rules["r0"] = ("", ["Never encrypt widget7."])
    earlier = book.search(earlier)
    book.rules["r1"], book.asked = ("", ["Always sign receipts."]), set()
    assert conflicts(book.search(earlier)) == {(("r0", 0), ("r7", 0))}
    assert book.asked == {"r1"}


def test_every_repeat_is_named_without_pairing_them_all():
    book = Rules(
        {f"r{n}": ("", [f"{('Always', 'Never')[n % 2]} take the row lock."]) for n in range(400)}
    )
    found = conflicts(book.search())
    assert {place[0] for pair in found for place in pair} == set(book.rules)
    assert len(found) <= 400


def test_one_conflict_is_found_among_many_rules_that_differ_only_in_folder():
    book = Rules(
        {f"r{n}": (f"src/m{n}", [f"Keep functions under {n + 1} lines."]) for n in range(300)}
    )
    book.rules["odd"] = ("src/m250/deep", ["Keep functions under 1000 lines."])
    assert conflicts(book.search()) == {(("odd", 0), ("r250", 0))}


def test_one_conflict_is_found_among_many_rules_that_share_its_words():
    book = Rules(
        {
            f"r{n}": ("", [f"{('Always', 'Never')[n % 2]} take the row lock in job{n}."])
            for n in range(300)
        }
    )
    book.rules["odd"] = ("", ["Never take the row lock in job250."])
    assert conflicts(book.search()) == {(("odd", 0), ("r250", 0))}
