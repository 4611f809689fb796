import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import httpx
import pytest
from fastapi.testclient import TestClient

from benchmarks.serving import crowd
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
