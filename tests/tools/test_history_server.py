"""Spark's own History Server on loopback, and a gateway in front of it for TLS, logins and faults."""

import base64
import contextlib
import ssl
import subprocess
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from logs import APP_ID, contents, copy_stories, ingest, plain, renumbered, rolled, select, split, wait_for, write
from servers import history_server
from support import check, query, sparkwright

TOKEN = {"SPARKWRIGHT_HISTORY_TOKEN": "CANARYtoken"}
LOGIN = {"SPARKWRIGHT_HISTORY_USER": "etl", "SPARKWRIGHT_HISTORY_PASSWORD": 'CANARY"pass\\word'}
BASIC = "Basic " + base64.b64encode(b'etl:CANARY"pass\\word').decode()
LONG_ID, RUNNING_ID = "local-1799004068374", "local-1799090468374"
# Only the log of LONG_ID has more parts than this, and so is compacted.
COMPACTION = {"fs.eventLog.rolling.maxFilesToRetain": 20, "fs.eventLog.rolling.compaction.score.threshold": 0}
ONE = f"/history/{APP_ID}/1/jobs/"


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture(scope="module")
def logs(tmp_path_factory):
    logs = copy_stories(tmp_path_factory.mktemp("history") / "logs")
    for attempt in (1, 2):
        write(
            logs,
            {f"{APP_ID}_{attempt}": plain().replace(b'"App Name":', b'"App Attempt ID":"%d","App Name":' % attempt)},
        )
    return write(logs, rolled(renumbered(1), 30, app_id=LONG_ID))


@pytest.fixture(scope="module")
def server(logs):
    with history_server(logs.parent, len(list(logs.iterdir())), COMPACTION) as url:
        wait_for(lambda: list(logs.glob("*/*.compact")) and not list(logs.glob(f"*/events_9_{LONG_ID}*")))
        yield url


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "server.pem"
    subject = ["-subj", "/CN=gateway", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", *subject, "-keyout", path, "-out", path]
    subprocess.run(command, check=True, capture_output=True)
    return path


class Gateway(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers["Authorization"]))
        with contextlib.suppress(OSError):
            self.server.answer(self)

    def reply(self, status, body=b"", **headers):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def upstream(self):
        with contextlib.closing(HTTPConnection(self.server.upstream)) as connection:
            connection.request("GET", self.path.removeprefix("/gateway"))
            response = connection.getresponse()
            return response.status, response.read()

    def forward(self):
        self.reply(*self.upstream())

    def log_message(self, *_):
        pass


@pytest.fixture
def gateway(server, certificate):
    """Starts gateways. Each has a `url` and the `requests` that it got, as paths and credentials."""
    with contextlib.ExitStack() as stack:

        def start(answer=Gateway.forward, tls=False):
            front = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Gateway))
            if tls:
                context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
                context.load_cert_chain(certificate)
                front.socket = context.wrap_socket(front.socket, server_side=True)
            front.url = f"http{'s' * tls}://127.0.0.1:{front.server_port}"
            front.upstream, front.answer, front.requests = server.removeprefix("http://"), answer, []
            threading.Thread(target=front.serve_forever, args=[0.01]).start()
            stack.callback(front.shutdown)
            return front

        yield start


def failure(url, env=None, exits=(2,)):
    result = sparkwright("check", url, env=env, exits=exits)
    assert "CANARY" not in result.stdout + result.stderr
    return result.stderr


def test_gives_what_local_files_give(server, logs, tmp_path):
    ingest(tmp_path / "remote.db", server)
    ingest(tmp_path / "local.db", logs)
    assert contents(tmp_path / "remote.db", {"log"}) == contents(tmp_path / "local.db", {"log"})
    findings = check("--db", tmp_path / "remote.db")["findings"]
    assert findings == check("--db", tmp_path / "local.db")["findings"]
    assert {"static-overwrite", "append-retry", "file-blowup"} <= {finding["rule"] for finding in findings}
    assert select(tmp_path / "remote.db", "SELECT app_id, log_state FROM runs WHERE compacted") == [
        (LONG_ID, "complete")
    ]


@pytest.mark.parametrize(
    ("path", "attempts"),
    [
        (f"/history/{APP_ID}", "12"),
        (f"/history/{APP_ID}/2/SQL/?id=0", "2"),
        (f"/api/v1/applications/{APP_ID}/1/logs", "1"),
    ],
)
def test_an_address_from_the_browser_names_one_application(server, path, attempts):
    assert query("SELECT attempt FROM runs ORDER BY 1", server + path) == [{"attempt": each} for each in attempts]


def test_a_filter_is_passed_on(server):
    assert query("SELECT app_id FROM runs", f"{server}/?minEndDate=2027-01-03T12:00:00.000GMT") == [{"app_id": LONG_ID}]


def test_only_a_running_application_is_fetched_again(gateway, logs, tmp_path):
    front = gateway()
    ingest(tmp_path / "s.db", front.url)
    running = logs / f"{RUNNING_ID}.inprogress"
    first, second, _ = split(renumbered(2), 3)
    try:
        running.write_bytes(first)
        wait_for(lambda: ingest(tmp_path / "s.db", front.url, exits=(0, 3))["stored"])
        running.write_bytes(first + second)
        front.requests.clear()
        assert ingest(tmp_path / "s.db", front.url, exits=(3,))["stored"] == 1
        assert [path for path, _ in front.requests] == [
            "/api/v1/applications",
            f"/api/v1/applications/{RUNNING_ID}/logs",
        ]
    finally:
        running.unlink()
        wait_for(lambda: ingest(tmp_path / "s.db", front.url, exits=(0, 3))["warnings"] == "")


def test_tls_is_verified_whatever_curlrc_says(gateway, certificate, tmp_path):
    front = gateway(tls=True)
    write(tmp_path, {".curlrc": b"insecure\n"})
    assert "cannot be verified" in failure(
        front.url + ONE, {**TOKEN, "HOME": str(tmp_path), "CURL_HOME": str(tmp_path)}
    )
    trusting = {**TOKEN, "CURL_CA_BUNDLE": str(certificate)}
    assert "cannot be verified" in failure(front.url.replace("127.0.0.1", "localhost") + ONE, trusting)
    assert front.requests == []


@pytest.mark.parametrize(
    ("env", "userinfo", "header"),
    [(TOKEN, "", "Bearer CANARYtoken"), (LOGIN, "", BASIC), ({}, "etl:CANARY%22pass%5Cword@", BASIC)],
    ids=["token", "login", "login in the URL"],
)
def test_credentials_are_sent_and_kept_nowhere(gateway, certificate, tmp_path, env, userinfo, header):
    front = gateway(lambda ask: ask.forward() if ask.headers["Authorization"] == header else ask.reply(401), tls=True)
    url, trusting = f"{front.url}/gateway{ONE}", {"CURL_CA_BUNDLE": str(certificate)}
    assert "refused access (HTTP 401)" in failure(url, trusting)
    assert len(front.requests) == 1
    url = url.replace("//", f"//{userinfo}")
    result = sparkwright("check", "--format=json", "--db", tmp_path / "s.db", url, env={**env, **trusting})
    assert select(tmp_path / "s.db", "SELECT app_id FROM runs") == [(APP_ID,)]
    everything = (tmp_path / "s.db").read_bytes() + (result.stdout + result.stderr).encode()
    assert b"CANARY" not in everything and header.split()[1].encode() not in everything


def test_credentials_reach_no_other_host(gateway):
    other = gateway()
    front = gateway(lambda ask: ask.reply(302, Location=other.url + ask.path))
    assert "redirects" in failure(front.url + ONE, TOKEN)
    assert other.requests == []
    # Nor a second server on the command line, nor a proxy.
    first, proxy = gateway(), gateway()
    sparkwright("check", first.url + ONE, other.url + ONE, env=TOKEN)
    sparkwright("check", first.url + ONE, env={**TOKEN, "http_proxy": proxy.url, "no_proxy": "", "NO_PROXY": ""})
    assert {header for _, header in first.requests} == {"Bearer CANARYtoken"}
    assert {header for _, header in other.requests} == {None} and proxy.requests == []


def test_passing_faults_are_retried(gateway):
    def answer(ask):
        status, body = ask.upstream()
        if len(front.requests) == 1:
            ask.reply(503)
        elif len(front.requests) == 3:
            ask.reply(status, body[:1000], **{"Content-Length": len(body)})
        else:
            ask.reply(status, body)

    front = gateway(answer)
    assert query("SELECT log_state FROM runs", front.url + ONE) == [{"log_state": "complete"}]
    assert len(front.requests) == 4


def test_a_server_that_stalls_gets_three_tries(gateway):
    front = gateway(lambda ask: ask.rfile.read(1))
    assert "too slow" in failure(front.url, {"SPARKWRIGHT_HISTORY_TIMEOUT": "1"})
    assert len(front.requests) == 3


def test_one_failed_download_ends_no_batch_and_is_tried_next_time(gateway, tmp_path):
    front = gateway(lambda ask: ask.reply(500) if ask.path.endswith("/2/logs") else ask.forward())
    url = f"{front.url}/history/{APP_ID}"
    assert "/2/logs: the server answered HTTP 500" in ingest(tmp_path / "s.db", url, exits=(3,))["warnings"]
    front.answer = Gateway.forward
    again = ingest(tmp_path / "s.db", url)
    assert (again["read"], again["unchanged"]) == (1, 1)
    assert select(tmp_path / "s.db", "SELECT * FROM skipped_logs") == []


@pytest.mark.parametrize(
    "body", [b"<html>Sign in</html>", b'[{"name": "x"}]', b"[" * 100_000], ids=["page", "list", "deep"]
)
def test_another_kind_of_server(gateway, body):
    assert "not a Spark History Server" in failure(gateway(lambda ask: ask.reply(200, body)).url)
