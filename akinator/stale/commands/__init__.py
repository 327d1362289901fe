"""Scripts and targets that a statement runs, with one module for each tool that defines them.

A command runs in the folder of its guide or in any folder above it, unless it says where. A name
that was removed from its manifest is certainly stale. One that is defined only in another folder,
or whose manifest cannot be read in full, is only possibly so. One that may be an installed
program, as in `pnpm vitest`, is passed over unless it was once a script.
"""
