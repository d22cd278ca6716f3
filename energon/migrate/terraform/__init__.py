"""Reads Terraform files into plain data. What only Terraform can know becomes a `Gap`."""

from energon.migrate.terraform.reader import read

__all__ = ["read"]
