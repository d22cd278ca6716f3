"""What the sandbox reports to its user, with no traceback."""


class SandboxError(Exception):
    """The sandbox could not do its work."""


class ProjectError(SandboxError):
    """The project, or an option, is not something that the sandbox can run."""
