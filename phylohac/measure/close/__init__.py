"""The pairs that lie close together, found without measuring all the others."""
