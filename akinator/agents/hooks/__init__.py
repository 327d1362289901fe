"""The coding agents that run hooks: one module for each, behind one protocol.

`protocol` says what an agent's module answers, and `registry` lists them all. The hook imports
them for every event, also one that calls for no work. So at the top they import only the light
parts of the standard library: msgspec alone costs twice a bare start of Python. `own_loading` and
the modules that edit settings are imported on use.
"""
