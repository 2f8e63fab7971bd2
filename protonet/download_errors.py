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


class TransientError(DownloadError):
    """A failure that another try may mend."""


def download_error(error: BaseException, name: str, host: str) -> DownloadError:
    """The message for the user, as a `TransientError` if it is worth trying again."""
    causes = list(_causes(error))
    status = getattr(response_in(error), "status_code", HTTPStatus.OK)

    def caused_by(*kinds: type[BaseException]) -> bool:
        return any(isinstance(cause, kinds) for cause in causes)

    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return TransientError("download_rate_limited", name=name, host=host)
    if status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return TransientError("download_server_error", name=name, host=host, status=status)
    if status >= HTTPStatus.BAD_REQUEST:
        return DownloadError("download_refused", name=name, host=host, status=status)
    system_errors = [cause for cause in causes if isinstance(cause, OSError)]
    if full := next((cause for cause in system_errors if cause.errno in _NO_ROOM), None):
        return DownloadError("download_not_saved", name=name, cause=full.strerror)
    if caused_by(ssl.SSLCertVerificationError):
        return DownloadError("download_untrusted", name=name, host=host)
    if caused_by(TimeoutError):
        return DownloadError("download_timed_out", name=name, host=host)
    unreached = caused_by(socket.gaierror, ConnectionError) and not caused_by(ConnectionResetError)
    if unreached or any(cause.errno in _NO_ROUTE for cause in system_errors):
        return DownloadError("download_offline", name=name, host=host)
    return TransientError("download_damaged", name=name, host=host)


def response_in(error: BaseException) -> Any:
    """The server's answer, if the failure was one."""
    responses = (getattr(cause, "response", None) for cause in _causes(error))
    return next((response for response in responses if response is not None), None)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
