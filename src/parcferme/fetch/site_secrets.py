"""The user's own cookies and headers for a site. They go only over HTTPS."""

from parcferme.settings.schema import Settings
from parcferme.settings.sites import SiteSettings


def site_cookies(settings: Settings, url: str) -> list[tuple[str, str]]:
    return _site(settings, url).cookie_pairs()


def site_headers(settings: Settings, url: str) -> dict[str, str]:
    """The headers for one request, with the cookies as one of them."""
    headers = {name.title(): value.get_secret_value() for name, value in _site(settings, url).headers.items()}
    if cookies := "; ".join(f"{name}={value}" for name, value in site_cookies(settings, url)):
        headers["Cookie"] = cookies
    return headers


def are_withheld(settings: Settings, url: str) -> bool:
    site = settings.site(url)
    return bool(site and (site.cookies or site.headers)) and not _is_https(url)


def _site(settings: Settings, url: str) -> SiteSettings:
    return (settings.site(url) if _is_https(url) else None) or SiteSettings()


def _is_https(url: str) -> bool:
    return url.lower().startswith("https:")
