"""The one error that is shown to an admin as a line, with no traceback."""


class SetupError(Exception):
    """Something that the admin can mend. The message names the cause and the fix."""
