"""The review app: plain files, which the gateway serves."""
