"""A student on another host, over plain HTTP and a link that drops in mid-send.

The teacher and the student each get a network namespace, so this computer's network is untouched.
"""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.serving import ROOT, Server
from tests.browser.driving import Playground
from tests.browser.engines import eventually, program
from tests.browser.rooms import KITE, PHONE, STARTER, expect_delivered, open_room, send
from tests.making import snapshot

SCHOOL, STUDENT = (f"protonet-{host}-{os.getpid()}" for host in ("school", "student"))
ADDRESSES = {SCHOOL: "192.168.7.1", STUDENT: "192.168.7.2"}
BYTES_BEFORE_THE_CUT = 20_000


def ip(arguments):
    return subprocess.check_output([program("ip"), *arguments.split()], text=True)


def firewall(arguments):
    return ip(f"netns exec {SCHOOL} {program('nft')} {arguments}")


@pytest.fixture
def hosts():
    """Makes the two hosts, with a link between them that each calls "wifi"."""
    with contextlib.ExitStack() as stack:
        for host in ADDRESSES:
            try:
                ip(f"netns add {host}")
            except subprocess.CalledProcessError:
                pytest.skip("needs root, to make network namespaces")
            stack.callback(ip, f"netns delete {host}")
        ip(f"-n {SCHOOL} link add name wifi type veth peer name wifi netns {STUDENT}")
        for host, address in ADDRESSES.items():
            ip(f"-n {host} address add {address}/24 dev wifi")
            ip(f"-n {host} link set wifi up")
            ip(f"-n {host} link set lo up")
        yield


@contextlib.contextmanager
def on_host(host):
    """Moves this thread, and so each program that it starts, to a host's network."""
    with Path("/proc/thread-self/ns/net").open() as here, Path("/run/netns", host).open() as there:
        os.setns(there, os.CLONE_NEWNET)
        try:
            yield
        finally:
            os.setns(here, os.CLONE_NEWNET)


@pytest.fixture
def browser_on(hosts, tmp_path):
    """Starts Chromium on a host. Playwright reaches it through a pipe."""
    with sync_playwright() as playwright:

        def launch(host, **options):
            starter = tmp_path / host
            command = f"{program('ip')} netns exec {host} {program('chromium')}"
            starter.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
            starter.chmod(0o700)
            flags = ["--disable-gpu", "--disable-background-networking", "--no-proxy-server"]
            browser = playwright.chromium.launch(executable_path=starter, args=flags)
            return browser.new_context(**options)

        yield launch


def test_a_photo_that_is_cut_off_arrives_once_when_the_link_is_back(browser_on, tmp_path):
    command = [sys.executable, "-m", "protonet", "app", "--classroom"]
    with on_host(SCHOOL), Server(tmp_path, command, ROOT) as server:
        teacher = Playground(browser_on(SCHOOL), server.url)
        code = open_room(teacher, approve=False)
        address = f"{ADDRESSES[SCHOOL]}:{server.port}"
        expect(teacher.page.locator("#classroom")).to_contain_text(address)
        phone = browser_on(STUDENT, **PHONE)
        student = Playground(phone, f"http://{address}", f"#classroom/{code}")
        assert not student.page.evaluate("isSecureContext")
        with student.page.expect_response("**/decide"):
            file = {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": snapshot((90, 160, 60))}
            student.page.locator("#upload-query").set_input_files(file)
        student.settle()

        # The signal fades after a part of the photo has arrived, and then the link is lost.
        firewall("add table ip fading")
        firewall("add chain ip fading input { type filter hook input priority 0 ; }")
        rule = f"iifname wifi quota over {BYTES_BEFORE_THE_CUT} bytes counter drop"
        firewall(f"add rule ip fading input {rule}")
        with student.page.expect_request("**/send") as sending:
            student.button("Send as rocket").click()
        assert len(sending.value.post_data) > 2 * BYTES_BEFORE_THE_CUT
        eventually(lambda: "counter packets 0 " not in firewall("list ruleset"))
        ip(f"-n {STUDENT} link set wifi down")

        send(student, KITE, "kite")
        expect(student.notice("offline")).to_be_visible()
        expect(student.by("delivered")).to_have_text("2 on the way")
        teacher.expect_classes(STARTER)

        firewall("delete table ip fading")
        ip(f"-n {STUDENT} link set wifi up")
        expect_delivered(student, 2)
        teacher.expect_classes(STARTER | {"rocket": 5, "kite": 5})
        expect(student.notice("offline")).to_have_count(0)
    assert "Traceback" not in server.log()
