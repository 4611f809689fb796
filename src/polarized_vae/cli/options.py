"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Data = Annotated[
    list[Path],
    Argument(help="CSV, TSV, JSON Lines, Parquet, Excel, .npy or a sentence a line; - is standard input."),
]
Recipe = Annotated[
    str | None,
    Option(
        "--recipe",
        metavar="NAME",
        help="strong, general, pretrained, embeddings, paper and more. Default: the one that suits the data.",
    ),
]
ConfigFile = Annotated[Path | None, Option("--config", metavar="FILE", help="Settings as YAML.")]
Subspaces = Annotated[
    list[str] | None,
    Option(
        "--subspace",
        metavar="NAME=CRITERION",
        help="Such as sentiment=label:stars. Repeat for each subspace.",
    ),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="One setting, such as subspaces.syntax.weight=20. Repeatable."),
]
Dev = Annotated[Path | None, Option("--dev", metavar="FILE", help="Validation data; left out of training.")]
Exclude = Annotated[
    list[Path] | None, Option("--exclude", metavar="FILE", help="Sentences to leave out of training.")
]
TextColumn = Annotated[
    str | None, Option("--text-column", metavar="NAME", help="The column that holds the text.")
]
Features = Annotated[
    str | None,
    Option(
        "--features", metavar="A,B,…", help="A table's columns of numbers. Default: all but labels and ids."
    ),
]
Encoding = Annotated[str, Option("--encoding", metavar="NAME", help="Encoding of the input files.")]
Header = Annotated[
    bool | None, Option("--header/--no-header", help="Whether a table's first row names its columns.")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Device = Annotated[
    str, Option("--device", metavar="NAME", help="auto (CUDA, then MPS, then CPU), cpu, cuda, mps.")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace a model that is already in --out.")]

Model = Annotated[
    str | None,
    Option("--model", metavar="DIR", help="english-base (the default), english, a folder or a Hub id."),
]
Proximities = Annotated[
    list[str] | None,
    Option(
        "--proximity",
        metavar="SUBSPACE=MODULE:NAME",
        help="Your own proximity function, if the model was trained with one.",
    ),
]
Keep = Annotated[
    list[str] | None, Option("--keep", metavar="TEXT", help="A phrase that has to stay as it is. Repeatable.")
]
MinConfidence = Annotated[
    float | None,
    Option(
        "--min-confidence", metavar="P", help="Show no rewrite below it, from 0 to 1. Default: the model's."
    ),
]
Form = Annotated[
    str | None,
    Option("--form", metavar="NAME", help="active, passive, cleft, fronted, existential, shorter or longer."),
]
Template = Annotated[
    str | None,
    Option("--template", metavar="TREE", help="The top of the parse, such as '(S (NP) (VP) (.))'."),
]
Texts = Annotated[list[str] | None, Argument(help="Sentences. Default: --input, or standard input.")]
Input = Annotated[Path | None, Option("--input", metavar="FILE", help="A table, or a sentence a line.")]

_DECODING = "Decoding"
Beam = Annotated[int, Option("--beam", help="Beam width; 1 is greedy.", rich_help_panel=_DECODING)]
Temperature = Annotated[
    float, Option("--temperature", help="Above 0, sample each word.", rich_help_panel=_DECODING)
]
TopP = Annotated[
    float,
    Option("--top-p", help="Sample among the likeliest words with this mass.", rich_help_panel=_DECODING),
]
SamplePosterior = Annotated[
    bool, Option("--sample-posterior", help="Draw codes instead of taking means.", rich_help_panel=_DECODING)
]
MaxWords = Annotated[
    int | None, Option("--max-words", help="Longest output. Default: the model's.", rich_help_panel=_DECODING)
]
MeaningWeight = Annotated[
    float,
    Option(
        "--meaning-weight", help="Above 1, keep more meaning and less structure.", rich_help_panel=_DECODING
    ),
]
NoRank = Annotated[
    bool, Option("--no-rank", help="Decode once, greedily: quicker, and rougher.", rich_help_panel=_DECODING)
]
Seed = Annotated[int | None, Option("--seed", help="The same seed gives the same result.")]

UTF8 = "utf-8-sig"
