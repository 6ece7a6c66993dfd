"""What a contract's types promise, and where its source says so.

A mutant breaks one promise, and `barbelic init` writes a pair of lines to hold each. Both work
on source text, which is parsed and never imported.
"""
