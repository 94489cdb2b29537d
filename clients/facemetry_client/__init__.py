"""A typed client of Facemetry's gRPC API. It imports no numerical library."""

from facemetry_client import api
from facemetry_client.client import CHANNEL_OPTIONS, MAX_MESSAGE_BYTES, Client
from facemetry_client.errors import Refusal
from facemetry_client.files import recording_files

__all__ = ["CHANNEL_OPTIONS", "MAX_MESSAGE_BYTES", "Client", "Refusal", "api", "recording_files"]
