"""Fixes for moto, where it accepts a call that AWS refuses or loses a setting. Loaded on demand."""

from importlib import import_module

_FIXED_SERVICES = (
    "autoscaling",
    "ec2",
    "efs",
    "elbv2",
    "iam",
    "kms",
    "logs",
    "s3",
    "service-quotas",
    "ssm",
)


def apply_fixes(service: str) -> None:
    """Importing the service's module applies its fixes, once."""
    if service in _FIXED_SERVICES:
        import_module(f"{__name__}.{service.replace('-', '_')}")
