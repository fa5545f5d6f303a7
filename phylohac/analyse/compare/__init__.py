"""Trees against a reference or each other: what differs, why, and by how much."""
