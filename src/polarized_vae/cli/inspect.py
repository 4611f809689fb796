"""`pvae inspect`."""

import json
from dataclasses import asdict

from polarized_vae.cli import options


def inspect(
    data: options.Data,
    recipe: options.Recipe = None,
    config: options.ConfigFile = None,
    subspace: options.Subspaces = None,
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
    from polarized_vae.recipes import parse_settings
    from polarized_vae.training.plan import Plan

    corpus = corpus_from(data, text_column=text_column, encoding=encoding, header=header)
    held_out_files = [path for path in (dev, *(exclude or ())) if path]
    held_out = sentences_from(held_out_files, text_column=text_column, encoding=encoding, header=header)
    with custom_criteria(None):
        subspaces = Plan(recipe, config, subspace, parse_settings(settings)).config(corpus).subspaces
        found = inspect_corpus(corpus, subspaces, with_copies(corpus, held_out))
    print(json.dumps(asdict(found)) if as_json else "\n".join(found.lines()))
