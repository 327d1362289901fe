"""Playbooks on public fault data, beside a decision tree. See docs/playbook-results.md."""
