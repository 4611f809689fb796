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


async def _same_instance(request: Request) -> None:
    """A page that was loaded before a restart holds positions and labels of other data."""
    own = request.app.state.explorer.description.instance
    if request.headers.get("explorer-instance", own) != own:
        raise HTTPException(409, "The server has been restarted. Load the page again.")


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
    dependencies=[Depends(_admitted), Depends(_same_instance)],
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
    options = explorer.checks(asked) | take
    sources = take.get(explorer.source, texts)
    sources = sources * len(texts) if len(sources) == 1 else sources
    if asked.count is None:
        outputs = model.transfer(texts, to=to, strength=asked.strength, **options)
        answer = answers.Ranked(outputs=[explorer.present(output) for output in outputs])
    else:
        explorer.require_text("Ranking candidates")
        found = model.candidates(texts, count=asked.count, to=to, strength=asked.strength, **options)
        answer = answers.Ranked.of(sources, found)
        outputs = list(answer.outputs)
    answer.descriptions = explorer.describe(sources, outputs) if asked.describe else None
    return answer


@router.post("/paraphrase", response_model_exclude={"descriptions"})
def paraphrase(asked: questions.Paraphrase, explorer: Alone) -> answers.Ranked:
    """Other ways to say each text, best first."""
    explorer.require_text("Paraphrasing")
    texts = explorer.resolve(asked.texts)
    limits.check_writing(texts, [], asked.count)
    found = explorer.model.paraphrase(
        texts, count=asked.count, form=asked.form, template=asked.template, **explorer.checks(asked)
    )
    return answers.Ranked.of(texts, found)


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
    found = explorer.gallery.nearest(explorer.resolve(asked.texts), asked.subspace, asked.count, asked.mapped)
    return answers.Neighbours(neighbours=found)


@router.post("/interpolate", response_model_exclude_none=True)
def interpolate(asked: questions.Interpolate, explorer: Alone) -> answers.Outputs:
    """Even steps from one example to another, in all subspaces or in one."""
    start, end = explorer.resolve([asked.start, asked.end])
    outputs = explorer.model.interpolate(start, end, steps=asked.steps, subspace=asked.subspace)
    moved = asked.subspace in (None, explorer.source)
    nearer = [end if moved and 2 * step >= asked.steps else start for step in range(asked.steps)]
    return answers.Outputs(
        outputs=[explorer.present(output) for output in outputs],
        descriptions=explorer.describe(nearer, outputs) if asked.describe else None,
    )


@router.post("/blend", response_model_exclude_none=True)
def blend(asked: questions.Blend, explorer: Alone) -> answers.Single:
    """One output between two examples, with its own share of the way in each subspace."""
    start, end = explorer.resolve([asked.start, asked.end])
    output = explorer.model.blend(start, end, asked.shares)
    nearer = end if asked.shares.get(explorer.source, 0) > 0.5 else start
    description = explorer.describe([nearer], [output])[0] if asked.describe else None
    return answers.Single(output=explorer.present(output), description=description)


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


@router.get("/data/{position}/content", response_model_exclude_none=True)
def content(position: int, explorer: Alone) -> answers.Single:
    """That example as the model reads it, in the form of an output."""
    return answers.Single(output=explorer.content(position))


@router.get("/map")
def subspace_map(subspace: str, explorer: Alone, layout: Layout = "tsne") -> answers.Points:
    """Where the examples of /api/data lie in a picture of one subspace, from 0 to 1."""
    explorer.check_subspaces([subspace])
    return answers.Points(points=explorer.gallery.points(subspace, layout))
