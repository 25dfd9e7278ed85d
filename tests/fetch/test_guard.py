"""Address ranges as a pure function: nothing here opens a socket."""

from ipaddress import IPv6Address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parcferme.fetch.guard import is_public

NOT_PUBLIC = """0.0.0.0 0 10.1.2.3 100.64.0.1 100.127.255.255 127.0.0.1 127.1 0x7f000001 0177.0.0.1 2130706433
169.254.1.1 172.16.0.1 172.31.255.255 192.0.0.8 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
:: ::1 ::7f00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:a00:1:: 2001::1 2001:db8::1 fc00::1 fd12::1
fe80::1 fe80::1%eth0 fec0::1 ff02::1 localhost 1.2.3.4.5"""


@pytest.mark.parametrize("ip", [*NOT_PUBLIC.split(), ""])
def test_not_public(ip):
    assert not is_public(ip)


@pytest.mark.parametrize("ip", ["11.0.0.1", "100.63.255.255", "100.128.0.0", "172.32.0.1", "2a00::1", "64:ff9b::b00:1"])
def test_public(ip):
    assert is_public(ip)


@given(st.ip_addresses(v=4))
def test_every_spelling_of_an_address_gets_one_verdict(ip):
    six_to_four = IPv6Address(0x2002 << 112 | int(ip) << 80)
    spellings = [ip, int(ip), hex(int(ip)), f"::ffff:{ip}", f"64:ff9b::{ip}", six_to_four]
    assert len({is_public(str(spelling)) for spelling in spellings}) == 1
