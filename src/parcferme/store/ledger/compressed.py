"""The column type that keeps records compressed. Queries read and write plain JSON text."""

from base64 import b64decode, b64encode

from sqlalchemy import Dialect, Text, TypeDecorator

from parcferme.formats.zstd import packed, unpacked


class CompressedJson(TypeDecorator[str]):
    """A Zstandard frame in a text column: SQLite takes it as it is, and PostgreSQL in Base64.

    The column also holds plain JSON objects, which schemas before 0003 wrote. Changing its type would rewrite them all.
    """

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | bytes | None:
        if value is None:
            return None
        frame = packed(value.encode(), checksum=True)
        return frame if dialect.name == "sqlite" else b64encode(frame).decode()

    def process_result_value(self, value: str | bytes | None, dialect: Dialect) -> str | None:
        """A damaged value comes back as text that is no JSON, so its own row fails validation and no other."""
        if value is None or (isinstance(value, str) and value.startswith("{")):
            return value
        try:
            text = unpacked(b64decode(value) if isinstance(value, str) else value)
        except ValueError:
            text = None
        return text.decode() if text else "damaged"
