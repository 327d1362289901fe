"""One module for each tool's rule files."""
