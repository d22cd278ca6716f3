"""Exit statuses, which are a public contract."""

from enum import IntEnum


class Status(IntEnum):
    DONE = 0
    FAILED = 1
    REFUSED = 2
    GUARDED = 3
