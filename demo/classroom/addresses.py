"""Where phones can reach this computer, and that as a QR code."""

from ipaddress import IPv4Address

import ifaddr
import segno

from protonet.errors import InputError

from .messages import QrReply, QrRequest

_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tail")


def local_addresses(port: int) -> list[str]:
    """The likeliest first: real adapters before virtual ones, and home networks' range first."""
    found = [
        (
            adapter.nice_name.lower().startswith(_VIRTUAL)
            or "virtual" in adapter.nice_name.lower(),
            not ip.ip.startswith("192.168."),
            ip.ip,
        )
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
        and not (IPv4Address(ip.ip).is_loopback or IPv4Address(ip.ip).is_link_local)
    ]
    return [f"http://{ip}:{port}/" for *_, ip in sorted(found)]


def qr_code(request: QrRequest) -> QrReply:
    try:
        code = segno.make_qr(request.link.encode(errors="replace"))
    except segno.DataOverflowError:
        raise InputError("address_too_long") from None
    return {"image": code.svg_data_uri(light="#fff", border=2, omitsize=True)}


def announce(port: int) -> None:
    print(f"\nTeacher: open http://127.0.0.1:{port}/#classroom on this computer.")
    if not (addresses := local_addresses(port)):
        print("This computer is on no network yet. Join the students' Wi-Fi, then reload the page.")
    else:
        print(f"Students: {' or '.join(addresses)}")
        segno.make_qr(f"{addresses[0]}#classroom").terminal(border=2)
    print(flush=True)
