"""One loopback server that is AWS: our own EKS and Roles Anywhere, and moto for the rest."""
