"""The coding agents that run hooks: one module for each, behind one protocol.

`protocol` says what an agent's module answers, and `registry` lists them all. The hook imports
them on every file access, so a module imports what only installing needs inside that method.
"""
