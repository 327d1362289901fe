"""Scripts and targets that a statement runs, with one module for each tool that defines them."""
