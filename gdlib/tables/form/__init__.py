"""Lesson 07's form: from a file to a fitted model and its predictions, without typing code."""

from .explorer import Explorer, explore

__all__ = ["Explorer", "explore"]
