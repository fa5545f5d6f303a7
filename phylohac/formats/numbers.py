"""Numbers as text, with the shortest digits that read back exactly."""

from phylohac.runtime.arrays import Floats


def format_number(value: float) -> str:
    """'0.1', '2' for 2.0, '1e-09'."""
    return repr(float(value) + 0.0).removesuffix(".0")


def format_numbers(values: Floats, separator: str) -> str:
    """A contiguous row of finite numbers, many times faster than one at a time."""
    import orjson

    text = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1] + b","
    return text.replace(b".0,", b",")[:-1].replace(b",", separator.encode()).decode("ascii")
