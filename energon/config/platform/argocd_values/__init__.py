"""Checks of the settings inside `argocd_values`."""
