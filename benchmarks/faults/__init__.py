"""Playbooks on public fault data, beside a decision tree. See docs/fault-data.md."""
