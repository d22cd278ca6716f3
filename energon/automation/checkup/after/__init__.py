"""Checks of whether a running cluster works."""
