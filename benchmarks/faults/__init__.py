"""Playbooks on public fault data, beside a decision tree. See docs/playbook-results.md.

A stream has up to 4,000 rows in random order, with healthy rows thinned to at most 22%. SKAB's
experiments stay whole, as means over ten seconds. Tennessee Eastman teaches with its training runs
and measures with its test runs. The scripted model gives the label or, when it is wrong, any other.
Only the right action closes a situation.

Cases are recorded, and rules proposed and approved, in four rounds. The rules are then routed,
audited and suspended in ten. An audited answer counts as the rule's.

The baseline is a tree of depth 6, grown on half of the cases. A leaf answers if its 95%
Clopper-Pearson bound on the other half is at most 10%. It is spared the model's failed actions, and
is never suspended.

The target is 1.5 times the baseline's share of answers, or within 5 points of the most possible,
with at most 5% wrong.

The folder of data holds a clone of each of these GitHub repositories:

- KingArthur000/Electrical-Fault-detection-and-classification, from a simulated power line
- camaramm/tennessee-eastman-profBraatz, from the University of Illinois
- ljewett/one-hot-and-ready, for Statlog (Shuttle) from the UCI repository
- Akshay9705/adapting-digital-tools-and-lean-six-sigma, for Steel Plates Faults from the same
- waico/SKAB, from Skoltech
"""
