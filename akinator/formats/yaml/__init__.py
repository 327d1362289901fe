"""Reading and writing the YAML of frontmatter."""
