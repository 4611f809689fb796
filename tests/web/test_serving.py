import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from threading import Event

import httpx
import pytest
from fastapi.testclient import TestClient

from benchmarks.serving import crowd
from polarized_vae import PolarizedVAE, train
from polarized_vae.cli import main
from polarized_vae.web import hosting


def test_16_clients_each_get_the_answer_that_they_would_get_alone(reviews):
    counts = {"encode": 40, "search": 40, "refused": 14, "blend": 2, "interpolate": 2, "transfer": 2}
    result = crowd(reviews.address, counts)
    assert sum(result["statuses"].values()) == 1000
    assert result["statuses"].keys() == {200, 422}
    assert result["different_answers"] > 70
    assert result["unlike_alone"] == 0


def test_a_request_waits_its_turn_and_is_dropped_if_its_client_leaves(reviews, monkeypatch):
    started, may_end, asked = Event(), Event(), []

    def predict(texts):
        asked.extend(texts)
        started.set()
        may_end.wait(60)
        return {}

    monkeypatch.setattr(reviews.model, "predict", predict)
    with ThreadPoolExecutor() as pool:
        pool.submit(reviews.post, "predict", texts=["first"])
        started.wait(60)
        with pytest.raises(httpx.ReadTimeout):
            reviews.client.post(
                "/api/predict", json={"texts": ["impatient"]}, timeout=httpx.Timeout(60, read=0.1)
            )
        assert reviews.client.get("/api/model").is_success
        may_end.set()
    reviews.post("predict", texts=["last"])
    assert asked == ["first", "last"]


@pytest.fixture
def pvae_serve(monkeypatch):
    """Runs the command up to where it would wait for requests, and gives a client of its app."""
    apps = []
    monkeypatch.setattr(hosting, "run", lambda app, listener: apps.append(app))

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["serve", "--port", "0", "--device", "cpu", *map(str, arguments)])
        return TestClient(apps.pop(), base_url="http://localhost") if stop.value.code == 0 else None

    return run


def test_with_no_data_a_run_shows_what_it_was_trained_on(pvae_serve, reviews_run, capsys):
    client = pvae_serve("--model", reviews_run / "model", "--allow-host", "lab.example")
    assert re.search(r"http://127\.0\.0\.1:[1-9]\d+ ", capsys.readouterr().out)
    data = client.get("/api/data", headers={"Host": "lab.example"}).json()
    assert (data["origin"], data["total"]) == ("reviews.csv", 96)


def test_a_model_without_its_data_shows_samples(pvae_serve, reviews_run, tmp_path):
    shutil.copytree(reviews_run / "model", tmp_path / "copy", ignore=shutil.ignore_patterns("run.json"))
    data = pvae_serve("--model", tmp_path / "copy").get("/api/data").json()
    assert "samples" in data["origin"]
    assert data["texts"]


def test_data_of_another_medium_is_refused(pvae_serve, reviews_run, tmp_path, capsys):
    (tmp_path / "a.png").touch()
    (tmp_path / "files.csv").write_text("path\na.png\n")
    assert pvae_serve("--model", reviews_run / "model", "--data", tmp_path / "files.csv") is None
    assert "holds images, and the model is of text" in capsys.readouterr().err


@pytest.fixture(scope="module")
def tickets(tmp_path_factory):
    """A run on a Latin-1 file, whose examples are not in the column `text`."""
    folder = tmp_path_factory.mktemp("tickets")
    rows = [
        f"the café has {n} seats,note number {n},k{n % 2},user{n}@example.org,t{n % 3}" for n in range(30)
    ]
    (folder / "all.csv").write_text(
        "\n".join(["body,text,Ticket Kind,email,team", *rows]), encoding="latin-1"
    )
    train(
        folder / "all.csv",
        subspaces={"kind": "label:Ticket Kind"},
        recipe="paper",
        text_column="body",
        encoding="latin-1",
        max_steps=1,
        out=folder / "model",
        device="cpu",
        verbose=False,
    )
    return folder


def test_only_the_criterias_columns_are_served_unless_others_are_named(pvae_serve, tickets, capsys):
    client = pvae_serve("--model", tickets / "model")
    assert client.get("/api/data/0").json()["columns"] == {"ticket_kind": "k0"}
    assert "example.org" not in client.get("/api/data").text
    client = pvae_serve("--model", tickets / "model", "--column", "Team")
    assert client.get("/api/data/0").json()["columns"] == {"ticket_kind": "k0", "team": "t0"}
    assert pvae_serve("--model", tickets / "model", "--column", "teem") is None
    assert "Did you mean 'team'?" in capsys.readouterr().err


def test_a_training_file_is_read_as_training_read_it(pvae_serve, tickets):
    def first(*flags):
        return pvae_serve("--model", tickets / "model", *flags).get("/api/data/0").json()["text"]

    assert first() == first("--data", tickets / "all.csv") == "the café has 0 seats"
    assert first("--text-column", "text") == "note number 0"


@pytest.mark.parametrize("name", ["{folder}/own.txt", "own.txt", "{folder}/own.txt@" + "0" * 24])
def test_a_received_folder_cannot_choose_the_file_to_serve(pvae_serve, tickets, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own.txt").write_text("A line of my own.\n")
    received = shutil.copytree(tickets / "model", tmp_path / "received")
    (received / "run.json").write_text(json.dumps({"data": [name.format(folder=tmp_path)]}))
    monkeypatch.setattr(PolarizedVAE, "sample", lambda *_, **__: ["the seats"])
    assert pvae_serve("--model", received).get("/api/data").json()["texts"] == ["the seats"]


def test_a_public_server_needs_its_data_named_and_every_route_needs_the_token(pvae_serve, tickets, capsys):
    assert pvae_serve("--model", tickets / "model", "--public") is None
    assert "--data" in capsys.readouterr().err
    client = pvae_serve("--model", tickets / "model", "--public", "--data", tickets / "all.csv")
    (token,) = re.findall(r"/\?token=(\S{20,}) ", capsys.readouterr().out)
    for path, methods in client.get("/openapi.json").json()["paths"].items():
        for method, headers in product(methods, ({}, {"Authorization": "Bearer wrong"})):
            assert client.request(method, path.format(position=0), headers=headers).status_code == 401
    assert client.get("/api/data", headers={"Authorization": f"Bearer {token}"}).json()["total"] == 30


@pytest.mark.parametrize("arrays", ["images"], indirect=True)
def test_a_missing_file_is_left_out_and_the_others_keep_their_positions(arrays, explore, caplog):
    paths = [*arrays.examples[:2], f"{arrays.examples[0]}.gone.png", *arrays.examples[2:4]]
    served = explore(arrays.model, {"path": paths})
    assert "1 of the examples cannot be read" in caplog.text
    data = served.client.get("/api/data").json()
    assert (data["positions"], data["left_out"]) == ([0, 1, 3, 4], {"unreadable": 1})
    assert "gone.png, at position 2, cannot be read" in served.client.get("/api/data/2/content").text
