"""A model and its examples, in the terms that the API speaks."""

import secrets
from base64 import b64encode
from collections.abc import Iterable, Sequence
from typing import Any

from polarized_vae.model import PolarizedVAE
from polarized_vae.model.media import medium_type
from polarized_vae.support.errors import ExampleError, InputError, require_unicode, unknown_choice
from polarized_vae.syntax.parser import Parser
from polarized_vae.syntax.words import dropped_and_added
from polarized_vae.text.language import is_english
from polarized_vae.text.pretrained.forms import NAMED_FORMS
from polarized_vae.web import answers, limits, questions
from polarized_vae.web.gallery import Gallery
from polarized_vae.web.marks import mark
from polarized_vae.web.opening import opening

_FILE_TYPES = {"images": "image/png", "audio": "audio/wav"}


class Explorer:
    def __init__(self, model: PolarizedVAE, name: str, gallery: Gallery) -> None:
        self.model, self.gallery = model, gallery
        self.source = model.config.copied or model.subspaces[0]  # the subspace that gives an output its words
        self._checks = medium_type(model.config).CHECKS
        has_forms = self._checks and not model.config.infills
        self._parser = _parser(model, gallery)
        self.description = answers.Model(
            name=name,
            medium=model.medium,
            subspaces=[
                answers.Subspace(name=key, **subspace.model_dump())
                for key, subspace in model.config.subspaces.items()
            ],
            source=self.source,
            paraphrases=bool(has_forms or model.config.bank_subspace),
            forms=list(NAMED_FORMS) if has_forms else [],
            instance=secrets.token_hex(8),
            parses=self._parser is not None,
            opening=opening(model, gallery, self.source),
            limits=limits.STATED,
        )

    def check_subspaces(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.model.subspaces:
                raise unknown_choice("subspace", name[:100], self.model.subspaces)

    def require_text(self, purpose: str) -> None:
        if self.model.medium != "text":
            raise InputError(f"{purpose} needs a model of text, and this one is of {self.model.medium}.")

    def checks(self, asked: questions.Checked) -> dict[str, Any]:
        """Those that were given, as arguments for the model."""
        given = asked.model_dump(include={"keep", "min_confidence"}, exclude_none=True)
        if given and not self._checks:
            raise InputError(f"This model has no option {min(given)}. Drop it, or serve english-base.")
        return given

    def resolve(self, examples: Sequence[str | int]) -> list[Any]:
        """What the model reads. No string reaches a model of arrays, which would open it as a path."""
        of_text = self.model.medium == "text"
        for index, example in enumerate(examples):
            if isinstance(example, str) != of_text:
                wanted = "a string" if of_text else "a position in the data, counting from 0"
                raise ExampleError(index, f"is {example!r:.40}, and this model takes {wanted}.")
            require_unicode(str(example), index)
        return [
            example if isinstance(example, str) else self.gallery.example(example) for example in examples
        ]

    def present(self, output: Any) -> answers.Output:
        if file_type := _FILE_TYPES.get(self.model.medium):
            return f"data:{file_type};base64,{b64encode(self.model.to_bytes(output)).decode()}"
        return output if isinstance(output, str) else output.tolist()

    def describe(self, sources: Sequence[Any], outputs: Sequence[Any]) -> list[answers.Description]:
        predicted = self.model.predict(outputs) if self.model.values else {}
        of_text = self.model.medium == "text"
        return [
            answers.Description(
                values={name: own[row] for name, own in predicted.items()},
                marks=mark(source, output, *dropped_and_added(source, output)) if of_text else None,
            )
            for row, (source, output) in enumerate(zip(sources, outputs, strict=True))
        ]

    def content(self, position: int) -> answers.Output:
        example = self.gallery.example(position)
        return self.present(example if self.model.medium == "text" else self.model.read(example))

    def trees(self, texts: list[str]) -> list[str]:
        if self._parser is None:
            raise InputError(
                "This model has no parser. Serve one that was trained with the criterion 'tree'."
            )
        return list(map(str, self._parser.parse(texts)))


def _parser(model: PolarizedVAE, gallery: Gallery) -> Parser | None:
    """The one that the model reads with, or that its criterion `tree` names or may have used."""
    folders = [each.mining.parser for each in model.config.subspaces.values() if each.criterion == "tree"]
    if model.config.parsed:
        return Parser.load()
    if folders and folders[0]:
        return Parser.load(folders[0]) if folders[0].is_dir() else None
    return Parser.load() if folders and is_english(list(map(gallery.example, gallery.mapped))) else None
