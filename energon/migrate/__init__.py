"""Turns a Terraform configuration into a stack file."""
