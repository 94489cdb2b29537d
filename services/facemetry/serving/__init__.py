"""The gRPC services, their jobs, and the HTTP gateway."""
