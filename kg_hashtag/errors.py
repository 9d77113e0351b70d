"""Every failure a user can act on. Each message is one line that names the cause and the remedy."""

from collections.abc import Iterable


class KgHashtagError(Exception):
    """The root that each front end translates once."""


class InputError(KgHashtagError, ValueError):
    """A file, draft, name or setting that cannot be used as given."""

    def __init__(self, message: str = "", columns: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.columns = list(columns)
        """Those of a refused file, if naming one as `text_column` or the like may help."""


class StoreError(KgHashtagError):
    """The data folder cannot be opened, read or written."""


class BusyError(StoreError):
    """Another writer holds the data folder; the same call can be tried again."""


class GraphError(KgHashtagError):
    """The graph engine is unreachable, incomplete or refused a query."""


class ServiceError(KgHashtagError):
    """The HTTP service is unreachable or refused the request."""


class FeedError(KgHashtagError):
    """A followed source's server is unreachable, refused, or gave no usable reply."""
