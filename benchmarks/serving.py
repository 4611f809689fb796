"""Many clients at once against `pvae serve`: python -m benchmarks.serving http://127.0.0.1:8000"""

import json
import sys
import time
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import httpx
import numpy as np

CLIENTS, REQUESTS = 16, 1000
_COUNTS = {"encode": 300, "search": 300, "blend": 150, "interpolate": 100, "transfer": 100, "refused": 50}

Question = tuple[str, str]  # a route, and a body as JSON


def _questions(client: httpx.Client, counts: Mapping[str, int]) -> list[Question]:
    texts, rng = client.get("/api/data").json()["texts"], np.random.default_rng(0)
    names = [subspace["name"] for subspace in client.get("/api/model").json()["subspaces"]]

    def question(kind: str) -> Question:
        (one, other), name = rng.choice(texts, 2, replace=False), rng.choice(names)
        route, body = {
            "encode": (kind, {"texts": [one, other]}),
            "search": (kind, {"texts": [one], "subspace": name}),
            "blend": (kind, {"start": one, "end": other, "shares": {name: rng.random()}}),
            "interpolate": (kind, {"start": one, "end": other, "subspace": name}),
            "transfer": (kind, {"texts": [one], "take": {name: [other]}, "count": 3}),
            "refused": ("transfer", {"texts": [one], "take": {other: [one]}}),
        }[kind]
        return route, json.dumps(body)

    different = [question(kind) for kind, count in counts.items() for _ in range(count)]
    return [different[at % len(different)] for at in rng.permutation(REQUESTS)]


def crowd(address: str, counts: Mapping[str, int] = _COUNTS) -> dict[str, Any]:
    """Asks each question alone, then all of them from many clients, and compares the answers' bytes.

    `counts` says how many questions of each kind are drawn. They are repeated to make up the requests.
    """

    def connect() -> httpx.Client:
        headers = {"Content-Type": "application/json"}
        return httpx.Client(base_url=address, headers=headers, timeout=300, trust_env=False)

    def ask(questions: list[Question]) -> list[tuple[Question, tuple[int, bytes]]]:
        with connect() as client:
            answers = [client.post(f"/api/{route}", content=body) for route, body in questions]
        return [
            (question, (each.status_code, each.content))
            for question, each in zip(questions, answers, strict=True)
        ]

    with connect() as client:
        questions = _questions(client, counts)
    alone, start = dict(ask(list(dict.fromkeys(questions)))), time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        together = [
            each for own in pool.map(ask, [questions[at::CLIENTS] for at in range(CLIENTS)]) for each in own
        ]
    return {
        "statuses": Counter(status for _, (status, _) in together),
        "different_answers": len(set(alone.values())),
        "unlike_alone": sum(answer != alone[question] for question, answer in together),
        "seconds": round(time.perf_counter() - start, 1),
    }


if __name__ == "__main__":
    print(json.dumps(crowd(sys.argv[1])))
