"""What rules, lessons and skills say about the repository that is no longer true.

`pages` reads their statements, `presence` judges whether one speaks of the present, and
`repository` knows what is there. `finders.py` lists the modules that compare the two.
"""
