"""Runs `opinery serve`, and asks it things."""

import json
import re
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple
from urllib.parse import urlencode

from opinery_streams.downloads.process import Child
from tests.support.command import COMMAND, environment
from tests.support.deployment import wait_for

TOKEN = "correct:horse-battery/staple"
ODD_NAME = "../a/b?c=%2e#<img src=x onerror=alert(1)>&d+e 😀"


class Answer(NamedTuple):
    status: int
    headers: object
    body: object


class Server:
    def __init__(self, log, child=None):
        self.log, self.child = log, child
        self.port = int(wait_for(lambda: re.search(r"dashboard is at http://.*:(\d+)/", log.read_text()))[1])
        self.url = f"http://127.0.0.1:{self.port}/"

    def ask(self, path, method="GET", body=None, headers=None, **query):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, f"{path}?{urlencode(query)}", body, headers or {})
            response = connection.getresponse()
            is_json = response.headers.get_content_type() == "application/json"
            return Answer(response.status, response.headers, json.load(response) if is_json else response.read())

    def get(self, name, **query):
        answer = self.ask(f"/api/{name}", **query)
        assert answer.status == 200, answer.body
        return answer.body

    def explain(self, text):
        return self.ask("/api/explain", "POST", json.dumps({"text": text}), {"Content-Type": "application/json"})

    @contextmanager
    def events(self):
        """Pairs of a name and its data."""
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("GET", "/api/events")
            with connection.getresponse() as response:
                lines = (line.decode().partition(": ")[2].strip() for line in response if line.strip())
                yield ((name, json.loads(next(lines))) for name in lines)


@contextmanager
def served(settings, *arguments, **variables):
    with NamedTemporaryFile() as file:
        command, log = [*COMMAND, "serve", "--port=0", *arguments], Path(file.name)
        with Child(command, environment(settings.as_environment() | variables), log) as child:
            yield Server(log, child)
        print(log.read_text())
