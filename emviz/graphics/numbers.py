"""Numbers as text."""

from collections.abc import Sequence

import numpy as np

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def minus(text: str) -> str:
    """With a real minus sign, and none on zero."""
    return text.removeprefix("-") if not text.strip("-0.") else text.replace("-", "−")


def short(value: float, digits: int = 2) -> str:
    """To a few significant digits: 0.46, 0.0012, 3.1e−7."""
    mantissa, _, exponent = f"{float(f'{value:.{digits}g}'):.{max(digits, 7)}g}".partition("e")
    return minus(f"{mantissa}e{int(exponent)}" if exponent else mantissa)


def fixed(value: float, decimals: int = 1) -> str:
    """To a number of decimals, unless that would be very long."""
    return minus(f"{value:.{decimals}f}") if abs(value) < 1e9 else short(value, 4)


def significant(value: float) -> str:
    """A sum of squares: to five digits or as a whole number, unless that would be very long."""
    return fixed(value, 0) if 1e4 <= value < 1e7 else short(value, 5 if value < 1e4 else 4)


def against(value: float, limit: float) -> str:
    """`value`, short, but with the digits that put it on the right side of `limit`."""
    digits = next(
        n for n in range(2, 18) if np.sign(float(f"{value:.{n}g}") - limit) == np.sign(value - limit)
    )
    return short(value, digits)


def apart(first: float, second: float, decimals: int = 1) -> tuple[str, str]:
    """Two numbers, with the decimals that tell them apart if a few more can."""
    decimals = next((n for n in range(decimals, 4) if fixed(first, n) != fixed(second, n)), decimals)
    return fixed(first, decimals), fixed(second, decimals)


def mean_and_sigma(mean: float, sigma: float) -> tuple[str, str]:
    """σ to two or three digits, and μ to as many decimals."""
    decimals = max(0, int(np.ceil(1.3 - np.log10(sigma))))
    if decimals > 4 or sigma > 1e6:
        return short(mean, 4), short(sigma)
    return fixed(mean, decimals), fixed(sigma, decimals)


def tick_labels(values: Sequence[float], step: float) -> list[str]:
    """Labels for multiples of `step`: plain, or in powers of ten where that is much shorter."""
    decimals = max(0, -int(np.floor(np.log10(step) + 1e-9)))
    plain = [minus(f"{value:.{decimals}f}") for value in values]
    powers = []
    for value in values:
        digits = int(np.log10(max(abs(value), step) / step)) + 1
        mantissa, exponent = f"{value:.{digits}e}".split("e")
        powers.append(minus(f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}") if value else "0")
    longest_plain, longest_power = (max(map(len, labels), default=0) for labels in (plain, powers))
    return powers if longest_plain > max(7, longest_power) else plain


def nice_steps(least: float) -> list[float]:
    """1, 2 and 5 times powers of ten, ascending from `least`."""
    power = int(np.floor(np.log10(least)))
    steps = (float(f"{m}e{power + n}") for n in range(4) for m in (1, 2, 5))
    return [step for step in steps if step >= least]
