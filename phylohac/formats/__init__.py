"""Files and other libraries' objects, in and out: one module a format."""
