"""SPARQL queries that are stored, and are split when the service gives up on them."""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Any

import requests

from skfilm.datasets._fetching._client import Client, IncompleteReplyError, status_of
from skfilm.datasets._fetching._store import Store

Row = dict[str, str]
Query = Callable[[Sequence[Any]], str]

_TIME_OUT_STATUSES = (HTTPStatus.INTERNAL_SERVER_ERROR, HTTPStatus.GATEWAY_TIMEOUT)
_CUT_OFF = (
    IncompleteReplyError,
    requests.ReadTimeout,
    requests.exceptions.ChunkedEncodingError,
    requests.exceptions.ContentDecodingError,
)


@dataclass(frozen=True)
class Endpoint:
    """A SPARQL service, which is sent one query at a time."""

    url: str
    client: Client
    store: Store

    def select(self, query: Query, keys: Sequence[Any]) -> list[Row]:
        """Return the rows of ``query(keys)``, each a dict of its bound variables."""
        if not keys:
            return []

        def fetch(path: Path) -> None:
            path.write_text(json.dumps(self._select_in_halves(query, keys)))

        name = f"{short_hash(query(keys))}.json"
        return json.loads(self.store.get(name, fetch, _is_json).read_bytes())

    def _select_in_halves(self, query: Query, keys: Sequence[Any]) -> list[Row]:
        def attempt() -> list[Row] | None:
            try:
                return self._ask(query(keys))
            except (*_CUT_OFF, requests.HTTPError) as error:
                if len(keys) > 1 and status_of(error) in (None, *_TIME_OUT_STATUSES):
                    return None
                raise

        if (rows := self.client.persist(attempt, self.url)) is not None:
            return rows
        time.sleep(2 * self.client.delay)  # Wikidata allows 30 errors a minute.
        halves = keys[: len(keys) // 2], keys[len(keys) // 2 :]
        return [row for half in halves for row in self._select_in_halves(query, half)]

    def _ask(self, query: str) -> list[Row]:
        headers = {"Accept": "application/sparql-results+json"}
        reply = self.client.send("POST", self.url, headers, data={"query": query})
        reply.raise_for_status()
        try:
            bindings = json.loads(reply.content)["results"]["bindings"]
            return [{k: term["value"] for k, term in row.items()} for row in bindings]
        except (ValueError, LookupError, TypeError) as error:
            # A time-out can come with status 200, as JSON that stops short.
            raise IncompleteReplyError("the reply is cut off, or not SPARQL") from error


def short_hash(text: str) -> str:
    """Return a file name for a text."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _is_json(path: Path) -> bool:
    try:
        return isinstance(json.loads(path.read_bytes()), list)
    except (OSError, ValueError):
        return False
