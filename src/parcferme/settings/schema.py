"""Settings: flags, then `PARCFERME_*`, then `parcferme.toml`."""

from datetime import timedelta
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    model_validator,
)

from parcferme.formats.addresses import web_address
from parcferme.formats.times import Daily, Duration, When
from parcferme.model.evidence import Frozen, Share, Text
from parcferme.model.version import VERSION
from parcferme.settings.labels_file import NamedLabelsFile
from parcferme.settings.sites import SiteName, SiteSettings

MEGABYTE = 1024 * 1024
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
NAME_MODEL = "dslim/bert-base-NER"


def _comma_separated(value: object) -> object:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


class Settings(Frozen):
    """Every setting. Each description is the reference text in the docs."""

    model_config = ConfigDict(allow_inf_nan=False)

    store: str = Field(
        "parcferme-store", min_length=1, repr=False, description="The store: a folder, or a `postgresql://` address."
    )
    blobs: Text | None = Field(
        None, description="Where raw bytes go: `s3://BUCKET/PREFIX` or a folder. The store remembers the first one."
    )
    cluster: Text | None = Field(None, description="The address of a Dask scheduler, whose workers then do the work.")
    patience: NonNegativeFloat = Field(
        300, description="Seconds that a run waits for the database, the bucket or the cluster to come back."
    )
    workers: PositiveInt | None = Field(None, description="Analysis processes. By default, one per core.")
    timeout: PositiveFloat = Field(30, description="Seconds allowed for one whole transfer, visit or analysis.")
    delay: NonNegativeFloat = Field(1, description="Seconds between requests to one host, or robots.txt's if longer.")
    concurrency: PositiveInt = Field(128, description="Addresses being worked on at once, over all hosts.")
    retries: int = Field(2, ge=0, le=10, description="Further fetches after a passing fault, such as a 503.")
    max_wait: NonNegativeFloat = Field(
        60, description="The longest Retry-After or Crawl-delay, in seconds, that a run waits out."
    )
    max_bytes: PositiveInt = Field(32 * MEGABYTE, description="The largest page, in bytes, after inflating.")
    max_pages: PositiveInt = Field(20, description="The most pages of one story that are fetched.")
    render: bool = Field(True, description="Whether script-built and blocked pages get a browser visit.")
    browser: str | None = Field(None, description="Chromium's executable. By default, Playwright's or one on PATH.")
    browser_sandbox: bool = Field(
        True, description="Whether Chromium runs only inside [its sandbox](fetching.md#the-sandbox)."
    )
    allow_private: bool = Field(False, description="Whether private and loopback addresses may be fetched.")
    user_agent: str = Field(
        f"parcferme/{VERSION}",
        pattern=r"^[!-~][ -~]*$",
        description="How we name ourselves. Add an address at which publishers can reach you.",
    )
    tolerate: Share = Field(0, description="The share of failed inputs at which a run still exits with 0.")
    since: When | None = Field(
        None, description="Skip what a feed, sitemap, archive or table dates before this date, or this long ago."
    )
    url_column: str | None = Field(
        None, coerce_numbers_to_str=True, description="A table's column of addresses: its heading, letter or number."
    )
    refresh: Duration | None = Field(None, description="Fetch again the articles whose outcome is this old, like `6h`.")
    keep_raw: Duration | None = Field(
        None, description="[Prune](reports.md#retention) an OK outcome's raw bytes at this age, like `30d`."
    )
    keep_failed_raw: Duration | None = Field(
        None, description="The same for a failed or suspect outcome. At least `keep_raw`."
    )
    tier: Literal["default", "models", "llm"] = Field(
        "default", description="`default`, `models` or `llm`: see [tiers](tiers.md)."
    )
    encoder: str = Field(ENCODER, min_length=1, description="The encoder's name on the model hub, or its folder.")
    name_model: str | None = Field(
        None,
        min_length=1,
        description=f"The `models` tier's tagger of English names: its name on the hub, its folder, or `off`. "
        f"If unset, `{NAME_MODEL}`, or `off` if `encoder` is a folder.",
    )
    llm_url: str | None = Field(
        None,
        pattern=r"^https?://\S+$",
        description="An OpenAI-compatible endpoint, such as `http://localhost:8080/v1`.",
    )
    llm_model: Text | None = Field(None, description="The model's name at that endpoint.")
    llm_key: SecretStr | None = Field(None, description="Its API key. Best given as `PARCFERME_LLM_KEY`.")
    llm_daily_tokens: PositiveInt = Field(2_000_000, description="The most tokens that one store spends in a UTC day.")
    llm_part_chars: int = Field(8000, ge=200, description="A longer article is sent in parts of at most this size.")
    llm_reply_tokens: PositiveInt = Field(3000, description="The most tokens in one reply.")
    llm_timeout: PositiveFloat = Field(120, description="Seconds allowed for one reply.")
    llm_concurrency: PositiveInt = Field(4, description="Requests to the model at once.")
    llm_options: dict[str, JsonValue] = Field(
        default_factory=dict, description="Further keys for each request, such as `temperature`."
    )
    ai_input_rights: Annotated[tuple[Text, ...], BeforeValidator(_comma_separated)] = Field(
        (), description="Sites whose [`ai-input=no`](wishes.md) you hold the right to pass over, or `all`."
    )
    host: Text = Field("127.0.0.1", description="The address that `serve` listens on.")
    port: int = Field(8765, ge=0, le=65535, description="Its port.")
    token: SecretStr | None = Field(
        None, min_length=16, description="What callers of `serve` must give. Best given as `PARCFERME_TOKEN`."
    )
    allowed_hosts: Annotated[tuple[Text, ...], BeforeValidator(_comma_separated)] = Field(
        (), description="Further names that `serve` answers to, such as a reverse proxy's."
    )
    max_body_bytes: PositiveInt = Field(16 * MEGABYTE, description="The largest request that `serve` takes.")
    max_queue: PositiveInt = Field(10_000, description="The most inputs that may wait in `serve` at once.")
    every: Duration = Field(
        timedelta(minutes=10), gt=timedelta(0), description="How often `watch` polls. By default, `10m`."
    )
    webhook: SecretStr | None = Field(None, description="Where [alerts](desk.md#alerts) are posted. It is a secret.")
    brief_at: Daily | None = Field(
        None, description="When `watch` posts the [daily brief](brief.md#every-day), like `07:00 Asia/Kolkata`."
    )
    log_format: Literal["plain", "json"] | None = Field(
        None, description="Log to stderr as `plain` or `json`. By default `watch` logs plainly and `run` does not log."
    )
    labels: NamedLabelsFile | None = Field(
        None, description="A TOML file of [your own domains](rubrics.md#your-own-labels)."
    )
    aliases: Text | None = Field(None, description="A CSV, XLSX or TOML file of [other names](people.md#aliases).")
    sites: dict[SiteName, SiteSettings] = Field(
        default_factory=dict, description="Tables of [settings for one site](sites.md), by host name."
    )

    @model_validator(mode="after")
    def _llm_is_named(self) -> Self:
        if self.tier == "llm" and not (self.llm_url and self.llm_model):
            raise ValueError("the llm tier needs llm_url and llm_model")
        return self

    @model_validator(mode="after")
    def _failures_go_last(self) -> Self:
        if self.keep_failed_raw is not None and (self.keep_raw is None or self.keep_raw > self.keep_failed_raw):
            raise ValueError("a failure's bytes go last, so keep_failed_raw needs a keep_raw that is no longer")
        return self

    @property
    def store_name(self) -> str:
        """The store as messages show it: without a password or options."""
        scheme, is_url, rest = self.store.partition("://")
        rest = rest.partition("password=")[0]  # As an option it may hold an "@" too.
        return f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}" if is_url else self.store

    def site(self, url: str) -> SiteSettings | None:
        """The settings for the host of `url`, or for the nearest domain above it."""
        address = web_address(url) if self.sites else None
        labels = address.hostname.split(".") if address else []
        names = [address.host, *(".".join(labels[at:]) for at in range(len(labels)))] if address else []
        return next((self.sites[name] for name in names if name in self.sites), None)

    @cached_property
    def digest(self) -> str:
        """Identifies the settings that can change what analysis makes of the same bytes."""
        return sha256(self.model_dump_json(include=_AFFECT_ANALYSIS).encode()).hexdigest()[:12]


_AFFECT_ANALYSIS = {
    "encoder",
    "name_model",
    "labels",
    "tier",
    "max_bytes",
    "sites",
    "llm_model",
    "llm_part_chars",
    "llm_options",
}
