"""Decimal numbers read inside a kernel, to the same bits as Python's `float` gives."""

import numpy as np

from phylohac.runtime.kernels import inlined, kernel

UNSURE = np.inf
"""Stands for the rare number that is left to `float`."""

_ZERO, _NINE, _POINT, _PLUS, _MINUS, _SMALL_E, _LOWER_CASE = b"09.+-e "
_MANTISSA_FULL = 10**17
_REACH = 60
# An index masked with this spares compiled code a check for a negative one at every byte.
_NO_SIGN = 2**63 - 1


def _power_in_two_parts(exponent: int) -> tuple[float, float]:
    """The double nearest to a power of ten, and what it falls short by."""
    top, bottom = 10 ** max(exponent, 0), 10 ** max(-exponent, 0)
    near_top, near_bottom = (top / bottom).as_integer_ratio()
    return top / bottom, (top * near_bottom - near_top * bottom) / (bottom * near_bottom)


_POWERS = np.array([_power_in_two_parts(exponent) for exponent in range(-_REACH, _REACH + 1)])


@inlined
def read_decimal(data: bytes, start: int) -> tuple[float, int]:
    """The number at `start` and where it ends, or NaN and `start`. It must not end the data."""
    start &= _NO_SIGN
    if data[start] > _MINUS:  # With a branch, reading the digits need not wait for the sign.
        return _read_unsigned(data, start)
    first = start + (data[start] == _MINUS or data[start] == _PLUS)
    value, end = _read_unsigned(data, first)
    if end == first:
        return value, start
    return (-value if data[start] == _MINUS and 0 < value < UNSURE else value), end


@inlined
def _read_unsigned(data: bytes, start: int) -> tuple[float, int]:
    at = first_digit = start
    mantissa, exponent, byte = 0, 0, data[at & _NO_SIGN]
    while _ZERO <= byte <= _NINE:
        if mantissa < _MANTISSA_FULL:
            mantissa = 10 * mantissa + byte - _ZERO
        else:
            exponent += 1
        at += 1
        byte = data[at & _NO_SIGN]
    if byte == _POINT:
        at, first_digit = at + 1, first_digit + 1
        byte = data[at & _NO_SIGN]
        while _ZERO <= byte <= _NINE:
            if mantissa < _MANTISSA_FULL:
                mantissa = 10 * mantissa + byte - _ZERO
                exponent -= 1
            at += 1
            byte = data[at & _NO_SIGN]
    if at == first_digit:
        return np.nan, start
    if byte | _LOWER_CASE == _SMALL_E:
        written, at = _read_exponent(data, at)
        exponent += written
    return _scaled(mantissa, exponent), at


@kernel
def _read_exponent(data: bytes, start: int) -> tuple[int, int]:
    at = start + 1 + (data[start + 1] == _MINUS or data[start + 1] == _PLUS)
    exponent, end = 0, start
    while _ZERO <= data[at] <= _NINE:
        exponent = min(10 * exponent + data[at] - _ZERO, _MANTISSA_FULL)
        at = end = at + 1
    return (-exponent if data[start + 1] == _MINUS else exponent), end


@inlined
def _scaled(mantissa: int, exponent: int) -> float:
    """mantissa * 10**exponent, rounded once.

    The product is taken in twice the precision of a double (Dekker's method). Where both ends of
    its margin of error round alike, that is the correctly rounded value.
    """
    if mantissa < 2**53 and -22 <= exponent <= 0:  # Both are exact doubles.
        return float(mantissa / _POWERS[_REACH - exponent, 0])
    if abs(exponent) > _REACH:
        return UNSURE
    power, power_rest = _POWERS[exponent + _REACH, 0], _POWERS[exponent + _REACH, 1]
    whole = float(mantissa)
    product = whole * power
    a, b = _upper_half(whole), _upper_half(power)
    rest = ((a * b - product) + a * (power - b) + (whole - a) * b) + (whole - a) * (power - b)
    rest += whole * power_rest + (mantissa - int(whole)) * power
    margin = product * 1e-28
    dropped_digits = power if mantissa >= _MANTISSA_FULL else 0.0
    low, high = product + (rest - margin), product + (rest + margin + dropped_digits)
    return float(low) if low == high else UNSURE


@kernel
def _upper_half(value: float) -> float:
    """The first 26 bits, so that products of halves are exact."""
    spread = value * (2.0**27 + 1)
    return spread - (spread - value)
