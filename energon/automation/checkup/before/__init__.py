"""Checks of what an update needs and a preview cannot see."""
