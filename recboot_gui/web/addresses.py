"""The addresses at which a server on this computer can be reached."""

import io
from ipaddress import IPv4Address, IPv6Address, ip_address

import ifaddr
import segno

THIS_COMPUTER = "127.0.0.1"


def networks(version: int = 4) -> dict[str, str]:
    """Return this computer's addresses and their adapters, the likeliest for a phone first."""
    found: dict[IPv4Address | IPv6Address, str] = {}
    for adapter in ifaddr.get_adapters():
        for own in (each.ip for each in adapter.ips):
            found[ip_address(own if isinstance(own, str) else own[0])] = adapter.nice_name
    usable = (a for a in found if a.version == version and not a.is_link_local)
    # Wi-Fi routers favour 192.168 and 10; container bridges favour 172.
    ordered = sorted(
        usable, key=lambda a: (a.is_loopback, a.packed[0] != 192, a.packed[0] != 10, a.packed)
    )
    return {str(address): found[address] for address in ordered}


def urls_of(host: str, port: int) -> list[str]:
    """Return the URLs of a server bound to this address, the likeliest for a phone first."""
    bound = ip_address(host)
    hosts = networks(bound.version) if bound.is_unspecified else [host]
    return [f"http://{f'[{each}]' if bound.version == 6 else each}:{port}/" for each in hosts]


def qr_code(url: str) -> str:
    """Return it drawn in characters, for a terminal."""
    drawn = io.StringIO()
    segno.make_qr(url).terminal(drawn, compact=True, border=2)
    return drawn.getvalue()
