"""Blobs in an S3 bucket, reached with the usual `AWS_*` variables."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from obstore.exceptions import BaseError, GenericError, NotFoundError
from obstore.store import S3Store

from parcferme.formats.zstd import packed
from parcferme.store.blobs.base import PREFIXES, SUFFIX, BlobMissing, Blobs, key_of
from parcferme.store.errors import StoreError, StoreUnavailable

# Unless one group is fully set, the client would ask a cloud's metadata address for keys, wherever it is running.
_CREDENTIALS = (
    ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"),
    ("AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_ROLE_ARN"),
    ("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI",),
    ("AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"),
    ("AWS_METADATA_ENDPOINT",),
)
_ENDPOINTS = ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT")
_SHOWN_CHARS = 300
_STATUS = re.compile(r"status code: (\d{3})")
_CODE = re.compile(r"<Code>(\w+)</Code>")
_PASSING = ("408", "429", "5", "RequestTimeout")
_NO_WHOLE_REPLY = ("Error performing", "HTTP error")
_ADVICE = {"403": " Check the keys in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and the bucket's policy."}


class BucketBlobs(Blobs):
    def __init__(self, location: str) -> None:
        super().__init__(location.rstrip("/"))
        if not any(all(map(os.environ.get, group)) for group in _CREDENTIALS):
            begun = next((group for group in _CREDENTIALS if os.environ.get(group[0])), _CREDENTIALS[0])
            raise StoreError(f"{location} needs credentials: set {' and '.join(begun)}.")
        endpoint = next(filter(None, map(os.environ.get, _ENDPOINTS)), "")
        with self._named_faults():
            self._bucket = S3Store.from_url(
                self.location,
                client_options={"allow_http": endpoint.startswith("http://")},
                # Longer outages are waited out by the run, where Ctrl-C still works.
                retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=5)},
            )

    def prefixes(self) -> list[str]:
        with self._named_faults():
            folders = self._bucket.list_with_delimiter()["common_prefixes"]
        return sorted({folder.rpartition("/")[2] for folder in folders}.intersection(PREFIXES))

    def digests(self, prefix: str) -> list[str]:
        with self._named_faults():
            names = [entry["path"].rpartition("/")[2] for page in self._bucket.list(prefix) for entry in page]
        return sorted(name.removesuffix(SUFFIX) for name in names if name.endswith(SUFFIX))

    def remove(self, digest: str, *, written_before: datetime) -> bool:
        with self._named_faults():
            try:
                if self._bucket.head(key_of(digest))["last_modified"] >= written_before.replace(microsecond=0):
                    return False
            except (FileNotFoundError, NotFoundError):
                return True
            self._bucket.delete(key_of(digest))
        return True

    def _write(self, digest: str, body: bytes) -> None:
        with self._named_faults():
            self._bucket.put(key_of(digest), packed(body), use_multipart=False)

    def _read(self, digest: str) -> bytes:
        with self._named_faults():
            try:
                return bytes(self._bucket.get(key_of(digest)).bytes())
            except (FileNotFoundError, NotFoundError) as error:
                if "NoSuchBucket" in str(error):
                    raise  # A wrong bucket must not look like pruned bytes.
                raise BlobMissing(f"The raw bytes {self._name(digest)} are missing.") from error

    @contextmanager
    def _named_faults(self) -> Iterator[None]:
        try:
            yield
        except (BaseError, OSError, ValueError) as error:
            said = str(error).partition("Debug source")[0]
            if status := _STATUS.search(said):
                # Only the codes, here and in tracebacks: the rest of a refusal can quote the key and its token.
                codes = [status[1], *_CODE.findall(said)[:1]]
                cause = f"it answered {' '.join(codes)}.{_ADVICE.get(status[1], '')}"
                passing = any(code.startswith(_PASSING) for code in codes)
            elif "redirect without LOCATION" in said:
                cause, passing = "it is in another region. Set AWS_REGION to the bucket's.", False
            else:
                cause = " ".join(said.split())[:_SHOWN_CHARS]
                passing = isinstance(error, GenericError) and any(words in said for words in _NO_WHOLE_REPLY)
            kind = StoreUnavailable if passing else StoreError
            raise kind(f"The bucket {self.location} cannot be used: {cause}") from None
