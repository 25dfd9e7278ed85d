"""The public library. Each function imports only the parts that it needs, so that start-up stays short."""
