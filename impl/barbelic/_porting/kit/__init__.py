"""Makes the language-neutral contract: schemas from the types, and vectors from the rules."""
