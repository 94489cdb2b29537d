"""The public calls. Each module is a service, and each of its functions a call of that name."""
