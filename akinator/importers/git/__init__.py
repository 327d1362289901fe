"""Failures from what authors stated in their commit messages.

A cause is looked up by its id, by the number that its merge carries, or by the subject that a
revert quotes. It stays empty unless that leads to exactly one earlier commit. A fix that was
cherry-picked, rebased or squashed is known again by its title and its cause.
"""
