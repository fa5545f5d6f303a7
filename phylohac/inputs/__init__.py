"""What the user brought, from a file or from Python, ready to be analysed."""
