"""Errors that are the user's to fix. Their messages say what was wrong, where, and what to do."""


class LexchunkError(Exception):
    """The work failed, for a reason that the message gives."""


class UsageError(LexchunkError, ValueError):
    """An argument or setting is unknown or impossible."""
