"""Errors that are the user's to fix. Their messages say what was wrong, where, and what to do."""


class LexchunkError(Exception):
    """The work failed, for a reason that the message gives."""


class Refused(LexchunkError):
    """A guard found that the run would lose too much."""


class UsageError(LexchunkError, ValueError):
    """An argument or setting is unknown or impossible."""


def unforeseen(error: Exception, what: str) -> tuple[str, str]:
    """The reason and the message of the `errors` row for a document, record or file that raised `error`."""
    if isinstance(error, MemoryError):
        return "out_of_memory", f"memory ran out on this {what}: the next run will try again, so give it more"
    return "internal_error", f"lexchunk failed on this {what} ({type(error).__name__}: {error!s:.200})"


def replaced_by(winner: str) -> str:
    """The message of a `duplicate_id` row. `winner` is the source and record that were taken."""
    return f"another document with the same id replaces this one: {winner}"
