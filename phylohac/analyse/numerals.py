"""Numbers for people to read. Files for programs keep every digit."""


def figure(value: float | None) -> str:
    """Whole and large numbers in full, others to four digits, and None as nothing."""
    if value is None:
        return ""
    return f"{value:,.0f}" if value == int(value) or abs(value) >= 1000 else f"{value:.4g}"


def share(part: int, whole: int) -> str:
    """A percentage that reads 0 or 100 only when it is exactly that."""
    if part in (0, whole):
        return "100%" if part else "0%"
    percent = 100 * part / whole
    return "<0.1%" if percent < 0.1 else ">99.9%" if percent > 99.9 else f"{percent:.1f}%"
