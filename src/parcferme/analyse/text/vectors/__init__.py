"""Texts as vectors: a static table that ships, and the pretrained encoder that taught it."""
