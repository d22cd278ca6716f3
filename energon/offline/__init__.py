"""Runs a program in this process against a sample account: `energon plan`, and test helpers."""
