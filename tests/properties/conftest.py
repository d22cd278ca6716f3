from tests.every_input.conftest import rare_garbage_collection

__all__ = ["rare_garbage_collection"]
