"""The built-in Neo4j server: fetched, configured, started and stopped for the user."""

from eigenpath.server.endpoint import Endpoint
from eigenpath.server.managed import ManagedServer

__all__ = ["Endpoint", "ManagedServer"]
