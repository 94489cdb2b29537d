"""Why a call failed."""

from typing import Any

import grpc
from google.rpc import error_details_pb2, status_pb2


class Refusal(Exception):
    """`reason` is for programs. Where the server gave none, it is the status code's name."""

    def __init__(self, code: grpc.StatusCode, reason: str, message: str) -> None:
        super().__init__(f"{message} ({reason})")
        self.code, self.reason, self.message = code, reason, message

    @classmethod
    def of(cls, error: Any) -> "Refusal":  # noqa: ANN401
        """From a `grpc.RpcError`."""
        info = error_details_pb2.ErrorInfo(reason=error.code().name)
        for key, value in error.trailing_metadata() or ():
            if key == "grpc-status-details-bin":
                for detail in status_pb2.Status.FromString(value).details:
                    detail.Unpack(info)
        return cls(error.code(), info.reason, error.details() or "")

    @property
    def is_passing(self) -> bool:
        """Whether the same call may succeed later."""
        passing = self.code in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.RESOURCE_EXHAUSTED)
        return passing and "larger than max" not in self.message
