"""Dutch SICK: one sentence's meaning at another's length. Writes README.md."""

from pathlib import Path
from typing import Any

import sacrebleu

from experiments.commands import VARIANTS, experiment_parser, trained
from experiments.lengths import exemplars_for, length_scores
from experiments.results import write_page, write_result
from polarized_vae import Decoding, PolarizedVAE
from polarized_vae.data import corpus_from

HERE = Path(__file__).parent
_SUBSPACES = ["meaning=entailment", "length=length"]

# Sentences written for the page, before any output was seen.
_SHOWN = {
    "Een oude vrouw met een groene jas snijdt tomaten in de keuken": 6,
    "Drie kinderen rennen met een bruine hond over het natte strand": 5,
    "Een meisje speelt viool": 9,
    "De kat drinkt melk": 8,
}


def scores(model: PolarizedVAE, texts: list[str]) -> dict[str, Any]:
    exemplars, found = exemplars_for(texts, least_gap=0), {}
    for name, decoding in (("default", Decoding()), ("--no-rank", Decoding(rank=False))):
        outputs = model.transfer(texts, length=exemplars, decoding=decoding)
        own, theirs = (
            sacrebleu.corpus_bleu(outputs, [to], lowercase=True).score for to in (texts, exemplars)
        )
        found[name] = {"bleu_to_text": own, "bleu_to_exemplar": theirs, "delta_bleu": own - theirs}
        found[name] |= length_scores(texts, exemplars, outputs)
    return found | {"sentences": len(texts)}


def main() -> None:
    parser = experiment_parser(HERE, __doc__, VARIANTS)
    parser.add_argument("folder", type=Path, help="with SICK-NL's train.tsv, dev.tsv and test.tsv")
    arguments = parser.parse_args()
    files = {split: arguments.folder / f"{split}.tsv" for split in ("train", "dev", "test")}
    train, dev, test = map(corpus_from, files.values())
    # SICK splits its pairs, not its sentences, so most of test's are in train too.
    unseen = test.without([*train.examples, *dev.examples]).examples
    for name in arguments.run or VARIANTS:
        model, record = trained(
            arguments.runs / name, files["train"], files["dev"], _SUBSPACES, VARIANTS[name]
        )
        if arguments.train_only:
            continue
        outputs = model.transfer(_SHOWN, to={"length": _SHOWN.values()})
        record["examples"] = [[*asked, output] for asked, output in zip(_SHOWN.items(), outputs, strict=True)]
        record["training_sentences"] = len(train.without(dev.examples))
        write_result(HERE / f"results/{name}.json", record | {"test": scores(model, unseen)})
    write_page(HERE, VARIANTS)


if __name__ == "__main__":
    main()
