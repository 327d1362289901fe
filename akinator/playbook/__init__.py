"""Rule promotion: verified cases become rules that answer in a model's place.

A *situation* is an entity's features at one time. A *case* is a situation, the model's *answer*
to it, and what followed. The modules follow a rule's life:

1. `settings` and `spec` describe the domain.
2. `recording` stores cases, `history` reads them back, and `judging` says which are verified.
3. `learning` proposes the rules that each answer has earned.
4. `supervision` holds what people decide, and `progress` what new cases do to a rule.
   `objections` and `bounds` weigh the cases against it, and `overlaps` finds its rivals.
5. `router` answers situations, and `exporting` and `importing` talk to the stream runtime.
6. `fleet` routes from an export alone, and `audits` lists what the model still has to answer.

`book` loads the promoted rules for all of these, and `status` reports on them.
"""
