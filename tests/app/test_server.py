"""The server, as a class, a proxy and another site meet it. Everything stays on loopback."""

import contextlib
import http.client
import json
import re
import shutil
import socket
import subprocess
import time
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from ca_mesa import ParameterError
from ca_mesa.ui.site import Site
from tests.app.conftest import serving
from tests.support import python

ASSET = "/_solara/cdn/package@1.0.0/dist/main.js"
NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
  uwsgi_temp_path .; scgi_temp_path .;
  server {{
    listen 127.0.0.1:{port};
    location /herds/ {{
      proxy_pass {upstream};
      proxy_http_version 1.1;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection upgrade;
    }}
  }}
}}
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def get(address, path="/", method="GET", **headers):
    with contextlib.closing(http.client.HTTPConnection(urlsplit(address).netloc)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.text = response.read().decode()
        return response


def session(address, origin=None, name=None):
    path = f"/jupyter/api/kernels/{name or uuid.uuid4()}/channels?session_id=tab"
    cookie = {"Cookie": "solara-session-id=one"}
    url = address.replace("http", "ws") + path
    return connect(url, origin=origin, additional_headers=cookie, proxy=None, open_timeout=120)


def answers(socket):
    header = {"msg_type": "kernel_info_request", "msg_id": "1"}
    socket.send(json.dumps({"header": header, "channel": "shell"}))
    return "busy" in socket.recv(120)


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.fixture(scope="module", params=["ca_mesa app", "solara run app.py --no-check-version"])
def either_way(request, tmp_path_factory):
    """A server with assets of its own, started as if from VS Code's terminal."""
    folder = tmp_path_factory.mktemp("either_way")
    asset = folder / ASSET.lstrip("/")
    asset.parent.mkdir(parents=True)
    asset.write_text("kept")
    with pytest.MonkeyPatch.context() as patch, contextlib.ExitStack() as stack:
        patch.setenv("SOLARA_ASSETS_PROXY_CACHE_DIR", str(folder / "_solara/cdn"))
        patch.setenv("VSCODE_PID", "1")
        address = stack.enter_context(serving(folder, *request.param.split()))
        patch.undo()
        yield address


def test_assets_are_served_from_this_machine_and_only_read(either_way):
    assert get(either_way, ASSET).text == "kept"
    for path in (ASSET.removesuffix("/main.js"), ASSET + ".map", "/_solara/cdn/../../log"):
        assert get(either_way, path).status == 404
    assert get(either_way, ASSET).text == "kept"
    page = get(either_way).text
    assert 'src="/_solara/cdn/' in page
    assert "jsdelivr" not in page


def test_another_site_gets_no_session_and_no_page(either_way):
    with session(either_way, origin=either_way) as ours:
        assert answers(ours)
    for origin in ("https://other.example", "http://127.0.0.1:1", "null"):
        with pytest.raises(InvalidStatus, match="403"):
            session(either_way, origin=origin)
        assert get(either_way, "/_solara/api/close/x", "POST", Origin=origin).status == 403
    renamed = get(either_way, Host="<b>other.example")
    assert renamed.status == 403
    assert "&lt;b&gt;other.example" in renamed.text
    assert "--url" in renamed.text
    assert get(either_way).headers["content-security-policy"] == "frame-ancestors 'self'"


def test_a_class_reaches_it_by_number_or_by_the_machines_name(either_way):
    for name in ("192.168.1.20:8765", "[fd00::1]:8765", "localhost", socket.gethostname().upper()):
        assert get(either_way, Host=name, Origin=f"http://{name}").status == 200


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    """Room for two, under a prefix. Gives the server's own address, and the public one."""
    public = f"http://127.0.0.1:{free_port()}/herds"
    options = "--url", public, "--max-sessions", "2"
    with serving(tmp_path_factory.mktemp("proxied"), "ca_mesa", "app", *options) as address:
        yield address, public


def test_an_unknown_address_leads_to_the_first_page(proxied):
    response = get(proxied[0], "/herds/nowhere")
    assert response.status == 404
    assert '<a href="/herds/">' in response.text


def test_past_the_limit_a_page_says_so_and_opens_when_there_is_room(proxied, browser):
    address, _ = proxied
    with browser.new_page() as page, session(address) as first, session(address) as second:
        assert answers(first)
        assert answers(second)
        with session(address) as third, pytest.raises(ConnectionClosed, match="1013"):
            third.recv(120)
        second.close()
        until(lambda: get(address).status == 200)

        # This tab is sent the app, and loses the last place before it can connect.
        with contextlib.ExitStack() as rival:

            def overtake(route):
                assert answers(rival.enter_context(session(address)))
                route.continue_()

            page.route("**/require*.js", overtake, times=1)
            page.goto(address, wait_until="commit", timeout=120_000)
            expect(page.get_by_role("heading", name="The app is full")).to_be_visible()
        expect(page.get_by_role("link", name="Lessons")).to_be_visible()
        assert page.url.startswith(f"{address}/herds/")


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
@pytest.mark.parametrize("ending", ["", "/"], ids=["prefix passed on", "prefix taken off"])
def test_behind_nginx_under_a_prefix(proxied, visit, tmp_path, ending):
    address, public = proxied
    port = urlsplit(public).port
    Path(tmp_path, "nginx.conf").write_text(NGINX.format(port=port, upstream=address + ending))
    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "log"]) as nginx:
        try:
            until((tmp_path / "nginx.pid").exists)
            page = visit(f"{public}/lessons")
            page.get_by_role("link", name="Compare", exact=True).click()
            expect(page.get_by_role("button", name="Play")).to_be_visible()
            assert page.url.startswith(f"{public}/compare")
            lessons = page.get_by_role("link", name="Lessons")
            assert lessons.get_attribute("href") == "/herds/lessons"
            page.go_back()
            expect(page).to_have_title(re.compile("^Lessons"))
            page.close()
        finally:
            nginx.terminate()


def test_sessions_that_lost_their_tabs_make_room_for_new_ones():
    script = """
from types import SimpleNamespace
from solara.server.kernel_context import PageStatus, contexts
from ca_mesa.ui.sessions import Sessions

for name in ("returning", "old", "open", "new"):
    status = PageStatus.CONNECTED if name == "open" else PageStatus.DISCONNECTED
    close = lambda reason, name=name: print(name)
    contexts[name] = SimpleNamespace(page_status={"tab": status}, close=close)
sessions = Sessions(3)
sessions.n_open = 2
sessions._drop_abandoned("returning")
contexts.clear()
"""
    result = python("-c", script)
    assert result.stdout.split() == ["old"], result.stderr


def test_a_public_address_is_checked_and_gives_the_names_that_are_let_in():
    site = Site(url="https://Example.org:443/a/b/")
    assert (site.prefix, site.shared_urls()) == ("/a/b", ["https://Example.org:443/a/b"])
    assert site.knows_host("example.org")
    assert not site.knows_host("example.org.other.example")
    assert site.knows_origin("https://example.org", "127.0.0.1:8765")
    assert not site.knows_origin("http://example.org", "127.0.0.1:8765")
    assert Site().shared_urls() == []
    assert Site("192.168.1.20").shared_urls() == ["http://192.168.1.20:8765"]
    for url in (
        "example.org/herds",
        "ftp://example.org",
        "https://example.org/?a",
        "http://a/../b",
    ):
        with pytest.raises(ParameterError, match="must be an address like"):
            Site(url=url)
