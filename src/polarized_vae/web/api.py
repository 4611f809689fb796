"""The JSON API. Each route checks its request, calls the model, and shapes the answer."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request

from polarized_vae.web import answers, limits, questions
from polarized_vae.web.explorer import Explorer
from polarized_vae.web.maps import Layout


async def _admitted(request: Request) -> None:
    token, given = request.app.state.token, request.headers.get("authorization", "").removeprefix("Bearer ")
    if token and not secrets.compare_digest(given.encode(), token.encode()):
        raise HTTPException(
            401,
            "This server needs its token. Open the whole link that pvae serve printed, "
            "or send the header Authorization: Bearer TOKEN.",
            {"WWW-Authenticate": "Bearer"},
        )


async def _explorer(request: Request) -> Explorer:
    return request.app.state.explorer


async def _explorer_alone(request: Request) -> AsyncIterator[Explorer]:
    """Requests use the model one after another, so none can change another's answer."""
    turn: asyncio.Lock = request.app.state.turn
    async with turn:
        if await request.is_disconnected():  # as the page does when its user types on
            raise HTTPException(499, "The client left before its turn.")
        yield request.app.state.explorer


Shared = Annotated[Explorer, Depends(_explorer)]
Alone = Annotated[Explorer, Depends(_explorer_alone, scope="function")]

router = APIRouter(
    prefix="/api",
    dependencies=[Depends(_admitted)],
    responses={"4XX": {"model": answers.Refusal, "description": "Refused"}},
)


@router.post("/transfer", response_model_exclude_none=True)
def transfer(asked: questions.Transfer, explorer: Alone) -> answers.Ranked:
    """Each text, with some subspaces taken from exemplars or steered to values."""
    model = explorer.model
    explorer.check_subspaces([*asked.take, *asked.to])
    texts = explorer.resolve(asked.texts)
    take: dict[str, Any] = {name: explorer.resolve(given) for name, given in asked.take.items()}
    to = {name: given[0] if len(given) == 1 else given for name, given in asked.to.items()}
    if model.medium == "text":
        limits.check_writing(texts, list(take.values()), asked.count or 1)
    if asked.count is None:
        outputs = model.transfer(texts, to=to, strength=asked.strength, **take)
        return answers.Ranked(outputs=[explorer.present(output) for output in outputs])
    explorer.require_text("Ranking candidates")
    found = model.candidates(texts, count=asked.count, to=to, strength=asked.strength, **take)
    sources = take.get(explorer.source, texts)
    return answers.Ranked.of(sources * len(texts) if len(sources) == 1 else sources, found)


@router.post("/paraphrase")
def paraphrase(asked: questions.Paraphrase, explorer: Alone) -> answers.Ranked:
    """Other ways to say each text, best first."""
    explorer.require_text("Paraphrasing")
    texts = explorer.resolve(asked.texts)
    limits.check_writing(texts, [], asked.count)
    return answers.Ranked.of(
        texts, explorer.model.paraphrase(texts, count=asked.count, template=asked.template)
    )


@router.post("/encode")
def encode(asked: questions.Encode, explorer: Alone) -> answers.Codes:
    """Each text's posterior mean in each subspace."""
    codes = explorer.model.encode(
        explorer.resolve(asked.texts), subspaces=list(dict.fromkeys(asked.subspaces or []))
    )
    return answers.Codes(codes={name: means.tolist() for name, means in codes.items()})


@router.post("/predict")
def predict(asked: questions.Examples, explorer: Alone) -> answers.Predicted:
    """Each text's nearest value, in each subspace that has values."""
    return answers.Predicted(values=explorer.model.predict(explorer.resolve(asked.texts)))


@router.post("/search")
def search(asked: questions.Search, explorer: Alone) -> answers.Neighbours:
    """Each text's nearest examples of the data in one subspace, nearest first."""
    explorer.check_subspaces([asked.subspace])
    found = explorer.gallery.nearest(explorer.resolve(asked.texts), asked.subspace, asked.count)
    return answers.Neighbours(neighbours=found)


@router.post("/interpolate")
def interpolate(asked: questions.Interpolate, explorer: Alone) -> answers.Outputs:
    """Even steps from one example to another, in all subspaces or in one."""
    start, end = explorer.resolve([asked.start, asked.end])
    outputs = explorer.model.interpolate(start, end, steps=asked.steps, subspace=asked.subspace)
    return answers.Outputs(outputs=[explorer.present(output) for output in outputs])


@router.post("/blend")
def blend(asked: questions.Blend, explorer: Alone) -> answers.Single:
    """One output between two examples, with its own share of the way in each subspace."""
    start, end = explorer.resolve([asked.start, asked.end])
    return answers.Single(output=explorer.present(explorer.model.blend(start, end, asked.shares)))


@router.post("/parse")
def parse(asked: questions.Examples, explorer: Alone) -> answers.Trees:
    """Each text's tree in Penn brackets, if the model has a parser."""
    return answers.Trees(trees=explorer.trees(explorer.resolve(asked.texts)))


@router.get("/model")
def model(explorer: Shared) -> answers.Model:
    """The model's subspaces and their values, and this server's limits."""
    return explorer.description


@router.get("/data")
def data(explorer: Shared) -> answers.Data:
    """How many examples there are, and those on the map with their columns."""
    return explorer.gallery.summary()


@router.get("/data/{position}")
def example(position: int, explorer: Shared) -> answers.Example:
    """One example of the data. Positions count from 0."""
    return explorer.gallery.entry(position)


@router.get("/data/{position}/content")
def content(position: int, explorer: Alone) -> answers.Single:
    """That example as the model reads it, in the form of an output."""
    return answers.Single(output=explorer.content(position))


@router.get("/map")
def subspace_map(subspace: str, explorer: Alone, layout: Layout = "tsne") -> answers.Points:
    """Where the examples of /api/data lie in a picture of one subspace, from 0 to 1."""
    explorer.check_subspaces([subspace])
    return answers.Points(points=explorer.gallery.points(subspace, layout))
