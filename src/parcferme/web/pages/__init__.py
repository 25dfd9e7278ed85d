"""The pages that people read. They are rendered on the server, and work without script."""
