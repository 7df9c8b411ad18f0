"""Ways to stop a run in this process."""

import itertools
import os


class Killed(BaseException):
    pass


def stop_at(patch, step, error):
    """Fail the `step`th change to the disk. After a kill nothing more may change, as no clean-up would run."""
    count = itertools.count()

    def guard(real):
        def call(*arguments, **options):
            at = next(count)
            if at == step or (at > step and isinstance(error, Killed)):
                raise error
            return real(*arguments, **options)

        return call

    for name in ("replace", "link", "unlink"):
        patch.setattr(os, name, guard(getattr(os, name)))
    return lambda: next(count) > step
