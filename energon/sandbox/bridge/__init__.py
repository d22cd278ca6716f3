"""Pulumi's `aws` and `tls` plugins, served by the Terraform providers that the real ones wrap."""
