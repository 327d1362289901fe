import random
from itertools import combinations

from akinator.conflicts.comparison.compare import strongest
from akinator.conflicts.search import families
from akinator.conflicts.search.book import MandateRef
from akinator.conflicts.search.incremental import search
from tests.conflicts.pairs import PARSER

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
        self.rules = rules
        self.asked = set()

    def count(self, rule):
        _, texts = self.rules[rule]
        return len(texts)

    def folder(self, rule):
        folder, _ = self.rules[rule]
        return folder

    def claims(self, mandate):
        self.asked.add(mandate.rule)
        _, texts = self.rules[mandate.rule]
        return PARSER.claims(texts[mandate.number])

    def scope(self, rule):
        return (self.folder(rule),)

    def prefixes(self, rule):
        return {self.folder(rule)}

    def overlap(self, one, other):
        outer, inner = sorted([self.folder(one.rule), self.folder(other.rule)])
        return not outer or f"{inner}/".startswith(f"{outer}/")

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
    return {(pair.one, pair.other) for pair in found.matches() if pair.clash.certain}


def test_the_index_finds_what_comparing_every_pair_finds():
    rng = random.Random(1)
    book = Rules({f"r{number:02}": random_rule(rng) for number in range(12)})
    mandates = [MandateRef(rule, number) for rule in book.rules for number in range(2)]
    expected = set()
    for one, other in combinations(mandates, 2):
        clash = strongest(book.claims(one), book.claims(other), PARSER.words)
        if clash and clash.certain and book.overlap(one, other):
            expected.add((one, other))
    assert conflicts(book.search()) == expected != set()


def test_a_search_taken_up_again_equals_a_fresh_one(monkeypatch):
    monkeypatch.setattr(families, "_BUDGET", 1000)  # so that words become crowded in a small ledger
    rng = random.Random(2)
    book = Rules({f"r{number}": random_rule(rng) for number in range(50)})
    found = book.search()
    crowds = set()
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
    book.rules["r1"] = ("", ["Always sign receipts."])
    book.asked = set()
    assert conflicts(book.search(earlier)) == {(MandateRef("r0", 0), MandateRef("r7", 0))}
    assert book.asked == {"r1"}


def test_every_repeat_is_named_without_pairing_them_all():
    book = Rules(
        {f"r{n}": ("", [f"{('Always', 'Never')[n % 2]} take the row lock."]) for n in range(400)}
    )
    found = conflicts(book.search())
    assert {mandate.rule for pair in found for mandate in pair} == set(book.rules)
    assert len(found) <= 400


def test_one_conflict_is_found_among_many_rules_that_differ_only_in_folder():
    book = Rules(
        {f"r{n}": (f"src/m{n}", [f"Keep functions under {n + 1} lines."]) for n in range(300)}
    )
    book.rules["odd"] = ("src/m250/deep", ["Keep functions under 1000 lines."])
    assert conflicts(book.search()) == {(MandateRef("odd", 0), MandateRef("r250", 0))}


def test_one_conflict_is_found_among_many_rules_that_share_its_words():
    book = Rules(
        {
            f"r{n}": ("", [f"{('Always', 'Never')[n % 2]} take the row lock in job{n}."])
            for n in range(300)
        }
    )
    book.rules["odd"] = ("", ["Never take the row lock in job250."])
    assert conflicts(book.search()) == {(MandateRef("odd", 0), MandateRef("r250", 0))}
