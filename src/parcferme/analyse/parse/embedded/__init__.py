"""Stories that a page carries as data: JSON-LD, framework state, API replies."""
