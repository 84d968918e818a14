"""Lets `python -m gdlib` stand in for the gdlib command."""

from .course.command import main

main()
