"""A seeded pump station that drives the playbook API. See docs/playbook-results.md."""
