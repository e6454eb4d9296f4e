"""Large parameters that an estimator only reads, which its clones can share."""

from typing import ClassVar, Self


class SharedParameterMixin:
    """Let clones share the parameter ``_shared``, which ``clone`` would deep-copy."""

    _shared: ClassVar[str]

    def __sklearn_clone__(self) -> Self:
        # Not copy.copy, which would rebuild a fitted network through its pickled state.
        bare = object.__new__(type(self))
        vars(bare).update(vars(self), **{self._shared: None})
        twin = super(SharedParameterMixin, bare).__sklearn_clone__()  # type: ignore[misc]
        setattr(twin, self._shared, getattr(self, self._shared))
        return twin
