"""Why an operation on a stack did not happen. Each message is complete and holds no secret."""


class AutomationError(Exception):
    status = 1
    """The command's exit status."""


class StackLocked(AutomationError):
    """Another update holds the stack, or one that was killed still does."""


class StackRefused(AutomationError):
    """The config was refused, or there is no such stack or project."""

    status = 2


class Guarded(AutomationError):
    """Going on needs a deliberate step, which the message names."""

    status = 3
