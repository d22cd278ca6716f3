"""Where moto accepts what AWS refuses, or forgets what it was told. One module a service."""

from importlib import import_module

_MENDED = {"ec2", "kms"}


def mend(service: str) -> None:
    """Importing a module applies its mends, once."""
    if service in _MENDED:
        import_module(f"{__name__}.{service}")
