from base64 import b64encode

import pytest

from opinery.base.errors import OpineryError
from opinery_streams.base.settings import Settings
from opinery_streams.local.service import free_port
from opinery_streams.web.access import Listener
from tests.support.web import TOKEN, served


@pytest.fixture(autouse=True)
def no_token(monkeypatch):
    monkeypatch.delenv("OPINERY_HTTP_TOKEN", raising=False)
    monkeypatch.delenv("OPINERY_HTTP_TOKEN_FILE", raising=False)


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:8000", 200), ("[::1]", 200), ("example.test", 403), ("127.0.0.1.example.test", 403), ("", 403)],
)
def test_without_a_token_only_loopback_names_are_answered(server, host, status):
    assert [server.ask(path, headers={"Host": host}).status for path in ("/", "/api/photos")] == [status] * 2


def test_a_token_guards_every_page_and_is_never_logged(tmp_path):
    (tmp_path / "token").write_text(f"{TOKEN}\n")
    nowhere = f"127.0.0.1:{free_port()}"
    with served(Settings(nowhere, f"redis://{nowhere}"), OPINERY_HTTP_TOKEN_FILE=str(tmp_path / "token")) as server:
        for path in "/", "/static/main.js", "/api/photos", "/api/events", "/api/openapi.json":
            for wrong in "", f"Bearer {TOKEN[:-1]}", "Bearer é", "Basic é", "Basic a", TOKEN:
                assert server.ask(path, headers={"Authorization": wrong}).status == 401
        for right in f"Bearer {TOKEN}", f"Basic {b64encode(f'anyone:{TOKEN}'.encode()).decode()}":
            assert server.ask("/", headers={"Authorization": right, "Host": "example.test"}).status == 200
        outage = server.ask("/api/photos", headers={"Authorization": right})
        assert (outage.status, "can't use Redis" in outage.body["error"]) == (503, True)
        assert server.ask("/", headers={"Authorization": f"Bearer {TOKEN}\x01"}).status == 400
        assert server.child.stop() == 0
        assert TOKEN not in server.log.read_text()


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({}, "needs a token"),
        ({"OPINERY_HTTP_TOKEN": "short"}, "16 to 1,024"),
        ({"OPINERY_HTTP_TOKEN_FILE": "/dev/null"}, "16 to 1,024"),
        ({"OPINERY_HTTP_TOKEN_FILE": TOKEN}, "can't read the file"),
        ({"OPINERY_HTTP_TOKEN": TOKEN, "OPINERY_HTTP_TOKEN_FILE": "token"}, "not both"),
    ],
)
def test_it_does_not_listen_beyond_loopback_without_a_good_token(monkeypatch, variables, message):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(OpineryError, match=message) as refusal:
        Listener.open("0.0.0.0", 0)
    assert TOKEN not in str(refusal.value)


def test_a_busy_port_is_passed_over_only_if_another_will_do():
    with Listener.open("127.0.0.1", 0).socket as first:
        _, busy = first.getsockname()
        with pytest.raises(OpineryError, match=f"can't listen on 127.0.0.1:{busy}"):
            Listener.open("127.0.0.1", busy)
        with Listener.open("127.0.0.1", busy, 0).socket as second:
            assert second.getsockname()[1] != busy
