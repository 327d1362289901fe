"""Records from where they were already written down, such as git's history."""
