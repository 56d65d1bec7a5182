"""The root of eigenpath's errors. It lives here because the service imports the loader."""


class EigenpathError(Exception):
    """Something that the user can put right. The message names the cause and the remedy."""


class SourceError(EigenpathError):
    """A network source that cannot be fetched or read."""
