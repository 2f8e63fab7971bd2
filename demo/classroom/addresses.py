"""Where phones can reach this computer, and that as a QR code."""

from ipaddress import IPv4Address
from typing import TypedDict

import gradio as gr
import ifaddr
import segno

from protonet.errors import InputError

from .messages import QrReply, QrRequest

_VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "tail")


class Reach(TypedDict):
    """Where other devices can reach the app, and so who can."""

    public: str | None
    """The address of Gradio's tunnel."""
    local: list[str]
    """The addresses on this computer's networks, if it listens there."""
    login: bool
    colab: bool
    """Colab's frame has an address that opens only for the notebook's owner."""


def reach_of(blocks: gr.Blocks) -> Reach:
    # A mounted app has not been launched, and so does not know its host's addresses.
    launched = blocks.local_url is not None
    on_network = launched and blocks.server_name == "0.0.0.0"
    return {
        "public": blocks.share_url and f"{blocks.share_url}/",
        "local": _local_addresses(blocks.protocol, blocks.server_port) if on_network else [],
        "login": bool(blocks.auth),
        "colab": launched and blocks.is_colab,
    }


def _local_addresses(protocol: str, port: int) -> list[str]:
    """Returns this computer's addresses, with real adapters and home networks first."""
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
    return [f"{protocol}://{ip}:{port}/" for *_, ip in sorted(found)]


def qr_code(request: QrRequest) -> QrReply:
    try:
        code = segno.make_qr(request.link.encode(errors="replace"))
    except segno.DataOverflowError:
        raise InputError("address_too_long") from None
    return {"image": code.svg_data_uri(light="#fff", border=2, omitsize=True)}


def announce(blocks: gr.Blocks) -> None:
    """Prints where the teacher and the students should go, and who else can."""
    reach = reach_of(blocks)
    print(f"\nTeacher: open http://127.0.0.1:{blocks.server_port}/#classroom on this computer.")
    if addresses := [reach["public"]] if reach["public"] else reach["local"]:
        print(f"Students: {' or '.join(addresses)}")
        segno.make_qr(f"{addresses[0]}#classroom").terminal(border=2)
    elif blocks.server_name == "0.0.0.0":
        print("This computer is on no network yet. Join the students' Wi-Fi, then reload the page.")
    else:
        print("There is no public address, so students cannot reach it. Try again, or --classroom.")
    if reach["public"]:
        needs = "this address and the password" if reach["login"] else "this address"
        print(f"Anyone on the internet who has {needs} can use the app, until you stop it.")
        print("Pictures pass through Gradio's servers on their way to this computer.")
    print(flush=True)
