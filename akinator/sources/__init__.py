"""The places that rules come from: one module for each, behind one protocol.

`protocol` says what a source answers, and `registry` lists them all. Every command imports them to
list files, so a source imports its parser only inside the method that needs it.
"""
