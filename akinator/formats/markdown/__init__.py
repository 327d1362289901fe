"""Reading and editing Markdown."""
