"""Why a download failed. HTTP libraries wrap the true cause in several errors of their own."""

import errno
import socket
import ssl
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from protonet.errors import DownloadError

_NO_ROUTE = (errno.ENETDOWN, errno.ENETUNREACH, errno.EHOSTUNREACH)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS)


class PassingError(DownloadError):
    """A failure that another try may mend."""


def download_error(error: BaseException, name: str, host: str) -> DownloadError:
    """The message for the user, as a `PassingError` if it is worth trying again."""
    causes = list(_causes(error))
    status = getattr(response_in(error), "status_code", HTTPStatus.OK)

    def caused_by(*kinds: type[BaseException]) -> bool:
        return any(isinstance(cause, kinds) for cause in causes)

    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return PassingError(
            f"could not download {name}: {host} has had too many requests from this network "
            "(error 429). Wait some minutes and try again"
        )
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return PassingError(
            f"could not download {name}: {host} is having trouble (error {status}). Try again later"
        )
    if status >= HTTPStatus.BAD_REQUEST:
        return DownloadError(f"could not download {name}: {host} refused it (error {status})")
    system_errors = [cause for cause in causes if isinstance(cause, OSError)]
    if full := next((cause for cause in system_errors if cause.errno in _NO_ROOM), None):
        return DownloadError(f"could not download {name}: it could not be saved ({full.strerror})")
    if caused_by(ssl.SSLCertVerificationError):
        return DownloadError(
            f"could not download {name}: the certificate of {host} is not trusted. "
            "A proxy or a Wi-Fi login page may be in the way"
        )
    if caused_by(TimeoutError):
        return DownloadError(f"could not download {name}: {host} did not answer in time")
    unreached = caused_by(socket.gaierror, ConnectionError) and not caused_by(ConnectionResetError)
    if unreached or any(cause.errno in _NO_ROUTE for cause in system_errors):
        return DownloadError(
            f"could not download {name} from {host}. Connect to the internet and try again; "
            "the starter sets and the drawing encoder work offline"
        )
    return PassingError(
        f"could not download {name}: what came from {host} was empty, cut short or had the "
        "wrong checksum. Try again, and check that no proxy or Wi-Fi login page is in the way"
    )


def response_in(error: BaseException) -> Any:
    """The server's answer, if the failure was one."""
    responses = (getattr(cause, "response", None) for cause in _causes(error))
    return next((response for response in responses if response is not None), None)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
