"""Each command's work as a function, for the command line, tests and notebooks.

A workflow takes a `Stack`, as in `Stack(Project.find())`, and returns what it did. It tells of its
progress on standard error, and writes nothing to standard output.
"""
