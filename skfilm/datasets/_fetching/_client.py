"""Requests that wait and try again, as a busy public server asks."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, TypeVar

import requests
import tenacity
import urllib3

from skfilm._version import __version__

Result = TypeVar("Result")

# A server that asks for longer has banned the client for now, so say so at once.
_LONGEST_WAIT_SECONDS = 600


class IncompleteReplyError(Exception):
    """A reply came, but it is cut off or is not what was asked for."""


FAILURES = (
    requests.RequestException,
    urllib3.exceptions.HTTPError,
    IncompleteReplyError,
)


@dataclass(frozen=True)
class Client:
    """How patiently to ask, and in whose name."""

    n_retries: int
    delay: float
    timeout: float
    contact: str | None = None

    def send(
        self, method: str, url: str, headers: dict[str, str], **options: Any
    ) -> requests.Response:
        """Send one request."""
        agent = f"skfilm/{__version__} ({self.contact or 'no contact given'})"
        headers = {"User-Agent": agent, **headers}
        return requests.request(
            method, url, headers=headers, timeout=self.timeout, **options
        )

    def persist(self, attempt: Callable[[], Result], url: str) -> Result:
        """Repeat an attempt while its failure may pass; else raise ConnectionError."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_may_pass),
            stop=tenacity.stop_after_attempt(self.n_retries + 1),
            wait=self._seconds_to_wait,
            reraise=True,
        )
        try:
            return retrying(attempt)
        except FAILURES as error:
            wait = _seconds_asked(error)
            when = f"in {wait:,.0f} seconds, as the server asks," if wait else "again"
            raise ConnectionError(
                f"Could not fetch from {url}: {error}. Check the address and the "
                f"network, and call {when} to go on from here."
            ) from error

    def _seconds_to_wait(self, state: Any) -> float:
        doubled = tenacity.wait_exponential(self.delay, max=60)(state)
        return max(doubled, _seconds_asked(state.outcome.exception()))


def status_of(error: BaseException) -> int | None:
    """Return the status with which a server refused a request, if it did."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code
    return None


def _may_pass(error: BaseException) -> bool:
    if status := status_of(error):
        is_busy = status == HTTPStatus.TOO_MANY_REQUESTS or status >= 500
        return is_busy and _seconds_asked(error) <= _LONGEST_WAIT_SECONDS
    # A malformed address is a ValueError too.
    return isinstance(error, FAILURES) and not isinstance(error, ValueError)


def _seconds_asked(error: BaseException) -> float:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        with suppress(KeyError, urllib3.exceptions.InvalidHeader):
            asked = error.response.headers["Retry-After"]
            return urllib3.Retry().parse_retry_after(asked)
    return 0
