"""README.md and the bundled model's card, written from the results' JSON."""

import json
from pathlib import Path

from experiments.english import scoring
from experiments.english.ablations import ABLATIONS
from experiments.results import read_results, template
from polarized_vae.model.folder import CARD
from polarized_vae.model.hub import BUNDLED
from polarized_vae.text.copying.scoring import PARAPHRASE_COSTS, TRANSFER_COSTS

HERE = Path(__file__).parent
RESULTS = HERE / "results"
PAGES = {HERE / "README.md": "page.md.jinja", BUNDLED["english"] / CARD: "card.md.jinja"}


def render(name: str) -> str:
    return template(HERE / name).render(
        run=json.loads((RESULTS / "training.json").read_text()),
        scores=json.loads((RESULTS / "scores.json").read_text()),
        ablations=read_results(RESULTS / "ablations"),
        changes={name: change for name, (change, _) in ABLATIONS.items()},
        scoring=scoring,
        costs={"transfer": TRANSFER_COSTS, "paraphrase": PARAPHRASE_COSTS},
    )


def write_pages() -> None:
    for page, name in PAGES.items():
        page.write_text(render(name), encoding="utf-8")
