import math
import random
from decimal import Decimal

import pytest

from phylohac.formats.decimals import UNSURE, read_decimal
from phylohac.runtime.kernels import prepared


def read(text):
    return prepared(read_decimal, 0)(f"{text},".encode(), 0)


def test_numbers_have_the_bits_that_float_gives(each_form):
    rng = random.Random(1)
    values = [rng.uniform(-1, 1) * 10.0 ** rng.randint(-25, 25) for _ in range(1500)]
    texts = [form % x for x in values for form in ("%r", "%.6f", "%.15g", "%.20f", "%.3E")]
    found = [read(text) for text in texts]
    for text, (value, end) in zip(texts, found, strict=True):
        assert end == len(text)
        assert value in (float(text), UNSURE)
    assert sum(value == UNSURE for value, _ in found) < len(texts) / 50


def test_a_number_between_two_doubles_is_never_rounded_the_wrong_way(each_form):
    rng = random.Random(2)
    for _ in range(500):
        low = rng.random() * 10.0 ** rng.randint(-5, 18)
        middle = (Decimal(low) + Decimal(math.nextafter(low, math.inf))) / 2
        for text in (f"{middle:.{digits}e}" for digits in (16, 17, 18, 25)):
            assert read(text)[0] in (float(text), UNSURE)


@pytest.mark.parametrize(
    ("text", "value", "end"),
    [(".5", 0.5, 2), ("5.", 5, 2), ("+2", 2, 2), ("1e", 1, 1), ("1e+x", 1, 1), ("0e9", 0, 3)],
)
def test_where_a_number_ends(text, value, end):
    assert read(text) == (value, end)


@pytest.mark.parametrize("text", ["", "-", ".", "e5", "nan"])
def test_what_is_no_number(text):
    value, end = read(text)
    assert math.isnan(value)
    assert end == 0
