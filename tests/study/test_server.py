import itertools
import json
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Semaphore

import httpx
import pytest
from fastapi.testclient import TestClient

from polarized_vae.study import Study
from polarized_vae.study.ballots import Ballot
from polarized_vae.study.example import QUESTIONS
from polarized_vae.web import hosting
from polarized_vae.web.study import study_app


def client_of(study):
    return TestClient(study_app(study), base_url="http://localhost")


def orders(study, rater):
    examples = Ballot(study, rater).contents()["examples"]
    return [tuple(output[0] for output in one["questions"]["meaning"]["outputs"]) for one in examples]


def test_order_differs_by_rater_and_example_and_survives_a_restart(new_study):
    study = new_study(600, examples=600)
    first, second = orders(study, "rater-1"), orders(study, "rater-2")
    assert first == orders(Study(study.path), "rater-1")
    # Each of the six orders is expected 100 times, give or take 9. So is the same order for both raters.
    counts = [*Counter(first).values(), sum(one == other for one, other in zip(first, second, strict=True))]
    assert len(counts) == 7
    assert all(40 < count < 160 for count in counts)


def test_a_ballot_is_the_same_whichever_system_wrote_which_output(new_study, outputs_for, cast):
    """So nothing in it, a name, an index or an order, can give a system away."""
    outputs = outputs_for(6)
    study = new_study(outputs)
    swapped = new_study(dict(zip("xyz", reversed(outputs.values()), strict=True)), name="swapped")
    swapped.shuffle_key = study.shuffle_key
    cast(study, 1, "syntax", "sys-red", "sys-blue")
    cast(swapped, 1, "syntax", "z", "x")
    for token in (lambda one: one.raters()["rater-1"], lambda one: one.organiser_token):
        first, second = (client_of(one).get(f"/api/ballots/{token(one)}") for one in (study, swapped))
        assert first.json()["examples"]
        assert (first.content, first.headers) == (second.content, second.headers)


def test_a_rater_sees_only_their_own_votes_and_a_new_rater_gets_in_at_once(new_study, cast):
    study = new_study(1)
    client = client_of(study)
    cast(study, 1, "meaning", "sys-red")
    tokens = study.raters()["rater-1"], Study(study.path).add_raters(["late"])["late"]
    ballots = [client.get(f"/api/ballots/{token}").json() for token in tokens]
    assert [one["examples"][0]["questions"]["meaning"]["chosen"] for one in ballots] == ["Rose 1.", None]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"example": 2}, "There is no example 2"),
        ({"example": 10**30}, "There is no example"),
        ({"example": True}, "example: Input should be a valid integer"),
        ({"question": "style"}, "Unknown question 'style'"),
        ({"output": "sys-red"}, "no such output"),
        ({"output": "\ud800"}, "output"),
        ({"rater": "rater-2"}, "rater: Extra inputs"),
    ],
)
def test_a_bad_vote_is_refused_with_its_cause(new_study, change, message):
    study = new_study(1)
    response = client_of(study).put(
        f"/api/ballots/{study.raters()['rater-1']}/vote",
        content=json.dumps({"example": 1, "question": "meaning", "output": "Rose 1."} | change),
        headers={"content-type": "application/json"},
    )
    assert (response.status_code, study.votes()) == (422, [])
    assert message in response.json()["detail"]


def test_a_wrong_link_can_neither_read_nor_vote(new_study):
    study = new_study(1)
    client, vote = client_of(study), {"example": 1, "question": "meaning", "output": "Rose 1."}
    for token in (study.raters()["rater-1"][:-1], "rater-1", "é", "%25"):
        assert client.get(f"/api/ballots/{token}").status_code == 404
        assert client.put(f"/api/ballots/{token}/vote", json=vote).status_code == 404
    assert not study.votes()


def test_a_vote_that_cannot_be_stored_is_not_acknowledged(new_study):
    study = new_study(1, name="sys-red.sqlite")
    client, address = client_of(study), f"/api/ballots/{study.raters()['rater-1']}/vote"
    study.path.unlink()
    response = client.put(address, json={"example": 1, "question": "meaning", "output": "Rose 1."})
    assert response.status_code == 503
    assert "sys-red" not in response.text
    assert not study.path.exists()


def test_serve_prints_the_public_links_and_answers_to_that_name_alone(new_study, pvae_study, monkeypatch):
    study, apps = new_study(raters=["a"]), []
    monkeypatch.setattr(hosting, "run", lambda app, _: apps.append(app))
    assert "Add --public" in pvae_study("serve study.sqlite --host 0.0.0.0").err
    result = pvae_study("serve study.sqlite --port 0 --public-url https://lab.test")
    assert result.out == f"a\thttps://lab.test/rate/{study.raters()['a']}\n"
    assert f"https://lab.test/rate/{study.organiser_token}" in result.err
    (app,) = apps
    own, other = (TestClient(app, base_url=f"https://{host}").get("/") for host in ("lab.test", "x.test"))
    assert (own.status_code, other.status_code) == (200, 403)
    assert "--public-url" in other.text


def test_every_acknowledged_vote_survives_kill_9(new_study):
    study = new_study(100, raters=4)
    command = [sys.executable, "-m", "polarized_vae", "study", "serve", str(study.path), "--port", "0"]
    acknowledged, progress = [], Semaphore(0)

    def rate(rater, link):
        with httpx.Client(trust_env=False, timeout=60) as client:
            for number, question in itertools.product(study.examples, QUESTIONS):
                output = study.examples[number].choices[number % 3]
                vote = {"example": number, "question": question, "output": output}
                client.put(f"{link.replace('/rate/', '/api/ballots/')}/vote", json=vote).raise_for_status()
                acknowledged.append((rater, *vote.values()))
                progress.release()

    with (
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
        ThreadPoolExecutor(4) as pool,
    ):
        try:
            raters = [pool.submit(rate, *server.stdout.readline().split()) for _ in range(4)]
            assert all(progress.acquire(timeout=60) for _ in range(100))
        finally:
            server.kill()
    assert all(isinstance(rater.exception(), httpx.TransportError) for rater in raters)  # cut off mid-vote
    assert set(acknowledged) <= {vote[:4] for vote in Study(study.path).votes()}
