"""Numbers as text."""

from collections.abc import Sequence

import numpy as np

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def minus(text: str) -> str:
    """A written number with a real minus sign, or with none if it is zero."""
    is_zero = not text.strip("-0.")
    return text.removeprefix("-") if is_zero else text.replace("-", "−")


def short(value: float, digits: int = 2) -> str:
    """A number to a few significant digits: 0.46, 0.0012, 3.1e−7."""
    rounded = float(f"{value:.{digits}g}")
    written = f"{rounded:.{max(digits, 7)}g}"  # so that 1200 is not 1.2e+03
    mantissa, _, exponent = written.partition("e")
    return minus(f"{mantissa}e{int(exponent)}" if exponent else mantissa)


def fixed(value: float, decimals: int = 1) -> str:
    """A number to so many decimals, unless that would be very long."""
    return minus(f"{value:.{decimals}f}") if abs(value) < 1e9 else short(value, 4)


def significant(value: float) -> str:
    """A positive number to five digits, or whole if it has more, unless that would be very long."""
    if value < 1e4:
        return short(value, 5)
    if value < 1e7:
        return fixed(value, 0)
    return short(value, 4)


def against(value: float, limit: float) -> str:
    """`value`, short, but with the digits that put it on the right side of `limit`."""
    for digits in range(2, 18):  # 17 digits give any float exactly
        rounded = float(f"{value:.{digits}g}")
        if np.sign(rounded - limit) == np.sign(value - limit):
            break
    return short(value, digits)


def apart(first: float, second: float, decimals: int = 1) -> tuple[str, str]:
    """Two numbers, with the decimals that tell them apart if a few more can."""
    for more in range(decimals, 4):
        if fixed(first, more) != fixed(second, more):
            return fixed(first, more), fixed(second, more)
    return fixed(first, decimals), fixed(second, decimals)


def mean_and_sigma(mean: float, sigma: float) -> tuple[str, str]:
    """A value and its spread: the spread to two or three digits, and the value to as many decimals."""
    decimals = max(0, int(np.ceil(1.3 - np.log10(sigma))))
    if decimals > 4 or sigma > 1e6:
        return short(mean, 4), short(sigma)
    return fixed(mean, decimals), fixed(sigma, decimals)


def tick_labels(values: Sequence[float], step: float) -> list[str]:
    """Labels for multiples of `step`: plain, or in powers of ten where that is much shorter."""
    decimals = max(0, -int(np.floor(np.log10(step) + 1e-9)))
    plain = [minus(f"{value:.{decimals}f}") for value in values]
    powers = [_in_powers(value, step) for value in values]
    longest_plain = max(map(len, plain), default=0)
    longest_power = max(map(len, powers), default=0)
    return powers if longest_plain > max(7, longest_power) else plain


def _in_powers(value: float, step: float) -> str:
    """A multiple of `step`, written like 2.5e7."""
    if not value:
        return "0"
    digits = int(np.log10(max(abs(value), step) / step)) + 1
    mantissa, exponent = f"{value:.{digits}e}".split("e")
    return minus(f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}")


def nice_steps(least: float) -> list[float]:
    """1, 2 and 5 times powers of ten, ascending from `least`."""
    power = int(np.floor(np.log10(least)))
    steps = (float(f"{m}e{power + n}") for n in range(4) for m in (1, 2, 5))
    return [step for step in steps if step >= least]


def exponential(log: float, digits: int = 3) -> str:
    """e to a power, as text, even where that is too small or too large for a float."""
    if np.isfinite(log) and abs(log) >= 600:
        power, rest = divmod(log / np.log(10), 1)
        return minus(f"{10**rest:.{digits - 1}f}e{power:.0f}")
    return short(float(np.exp(log)), digits)
