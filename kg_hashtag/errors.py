"""Every failure a user can act on. Each message is one line that names the cause and the remedy."""


class KgHashtagError(Exception):
    """The root that each front end translates once."""


class InputError(KgHashtagError, ValueError):
    """A file, draft, name or setting that cannot be used as given."""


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
