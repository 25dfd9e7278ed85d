"""The language-model tier: what to ask, and how much of the reply the text bears out."""
