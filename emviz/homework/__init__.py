"""A student's E-step and M-step: checked against the engine's, or run as they are."""

from .checking import check
from .report import Report

__all__ = ["Report", "check"]
