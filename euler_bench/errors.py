"""The errors that reach users as one message, without a traceback."""


class UserError(Exception):
    """A mistake that the user can put right. The message names the file or option, the cause and the cure."""


class MissingDataError(UserError):
    """A data set is not on this machine. The message says how to get it."""


class MethodError(UserError):
    """A method failed. `frame` has the results of those that did not."""

    def __init__(self, message: str, frame: object = None) -> None:
        super().__init__(message)
        self.frame = frame
