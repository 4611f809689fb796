"""`pvae inspect`."""

import json
from dataclasses import asdict
from typing import Any

from polarized_vae.cli import options


def inspect(
    data: options.Data,
    recipe: options.Recipe = None,
    config: options.ConfigFile = None,
    subspace: options.Subspaces = None,
    features: options.Features = None,
    settings: options.Settings = None,
    dev: options.Dev = None,
    exclude: options.Exclude = None,
    text_column: options.TextColumn = None,
    encoding: options.Encoding = options.UTF8,
    header: options.Header = None,
    as_json: options.Json = False,
) -> None:
    """Show what is read from the data, and the positives and negatives that each criterion finds."""
    from polarized_vae.arrays.contents import with_copies
    from polarized_vae.criteria import custom_criteria
    from polarized_vae.criteria.inspection import inspect_corpus
    from polarized_vae.data import corpus_from, sentences_from
    from polarized_vae.data.features import feature_names, only, with_features
    from polarized_vae.recipes import parse_settings
    from polarized_vae.training.plan import Plan

    reading: dict[str, Any] = {"text_column": text_column, "encoding": encoding, "header": header}
    corpus = corpus_from(data, **reading, features=feature_names(features))
    held_out_files = [path for path in (dev, *(exclude or ())) if path]
    with custom_criteria(None):
        plan = Plan(recipe, config, subspace, parse_settings(settings), features=feature_names(features))
        resolved = plan.config(corpus)
        names = resolved.table.features if resolved.table else ()
        held_out = [only(own, names) for own in sentences_from(held_out_files, **reading, features=names)]
        corpus = with_features(corpus, names)
        found = inspect_corpus(corpus, resolved.subspaces, with_copies(corpus, held_out))
    print(json.dumps(asdict(found)) if as_json else "\n".join(found.lines()))
