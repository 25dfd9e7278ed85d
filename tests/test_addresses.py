"""The site that a host belongs to."""

from pathlib import Path

from publicsuffixlist import PSLFILE, PublicSuffixList

from parcferme.formats.addresses import registered_domain


def test_each_hosts_site_is_what_the_whole_list_of_suffixes_gives():
    whole = PublicSuffixList(accept_unknown=False)
    rules = [line for line in Path(PSLFILE).read_text("utf-8").splitlines() if line and not line.startswith("//")]
    suffixes = [rule.lstrip("!").replace("*", "any") for rule in rules]
    hosts = [host for suffix in suffixes for host in (suffix, f"www.news.{suffix}")]
    hosts += [
        "www.News.CO.UK",
        "www.news.com.",
        "www.news.xn--p1ai",
        "a.b.xn--55qx5d.cn",
        "www.a.invalid",
        "10.0.0.1",
        "",
    ]
    assert list(map(registered_domain, hosts)) == [
        whole.privatesuffix(host) or host.removeprefix("www.") for host in hosts
    ]
