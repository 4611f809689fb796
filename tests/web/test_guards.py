import httpx
import pytest
from pydantic import BaseModel

from polarized_vae.support.errors import InputError
from polarized_vae.web import hosting
from polarized_vae.web.guards import guarded_app

JSON = {"Content-Type": "application/json"}


class Note(BaseModel):
    words: list[str]


@pytest.fixture(scope="module")
def client(serve):
    app = guarded_app(hosts=["Lab.Example"], max_body=100_000)

    @app.post("/count")
    def count(note: Note):
        if len(note.words) == 1:
            raise InputError(f"'{note.words[0]}' is alone.")
        return len(note.words)

    with httpx.Client(base_url=serve(app), trust_env=False) as client:
        yield client


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *[(own, 200) for own in ("localhost:8000", "127.0.0.1", "[::1]:80", "lab.example:443")],
        *[(other, 403) for other in ("other.example", "localhost.other.example", "192.0.2.7", "[", "")],
    ],
)
def test_only_its_own_names_are_answered(client, host, status):
    answer = client.get("/static/base.css", headers={"Host": host})
    assert answer.status_code == status
    assert "default-src 'self'" in answer.headers["Content-Security-Policy"]


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1"])
def test_only_its_own_pages_may_call_it(client, origin):
    own = str(client.base_url).rstrip("/")
    assert client.post("/count", json={"words": []}, headers={"Origin": own}).json() == 0
    refused = client.post("/count", json={"words": []}, headers={"Origin": origin})
    assert refused.status_code == 403
    assert origin in refused.json()["detail"]


@pytest.mark.parametrize("chunked", [False, True])
def test_the_limit_on_a_body_is_exact(client, chunked):
    def post(size):
        body = b'{"words": []}'.ljust(size)
        return client.post("/count", content=iter([body[:9], body[9:]]) if chunked else body, headers=JSON)

    assert post(100_000).json() == 0
    refused = post(100_001)
    assert refused.status_code == 413
    assert "100,000 bytes" in refused.json()["detail"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "not JSON"),
        (b"", "body: Field required"),
        (b'{"words": [1]}', "words.0: Input should be a valid string"),
        (b'{"words": NaN}', "words: Input should be a valid list"),
        (b'{"words": [1, 2, 3, 4, 5]}', "5 faults"),
        (b'{"words": ["\\ud800"]}', "is alone"),
        (b'{"words": ["\xff"]}', "parsing the body"),
        pytest.param(b"[" * 90_000, "parsing the body", id="deep"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(client, body, cause):
    refused = client.post("/count", content=body, headers=JSON)
    assert refused.status_code in (400, 422)
    assert cause in refused.json()["detail"]


def test_a_missing_content_type_is_named(client):
    refused = client.post("/count", content=b'{"words": []}', headers={"Content-Type": "text/plain"})
    assert "application/json" in refused.json()["detail"]


def test_listening_beyond_loopback_needs_the_flag():
    with pytest.raises(InputError, match="--public"):
        hosting.listen("0.0.0.0")


def test_a_port_in_use_is_named():
    with hosting.listen() as taken:
        port = taken.getsockname()[1]
        assert hosting.address(taken) == f"http://127.0.0.1:{port}"
        with pytest.raises(InputError, match=f"Port {port} is in use"):
            hosting.listen(port=port)
