"""What authors state in commit messages: reverts, their reasons, and the commits to blame."""
