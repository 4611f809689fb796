"""The default model's backbone, with its adapters merged, under other people's decoders."""

import copy
from collections.abc import Sequence
from pathlib import Path

import torch
import transformers
from transformers.modeling_outputs import BaseModelOutput

from polarized_vae.support.progress import without_bars
from polarized_vae.text.pretrained.decoder import PretrainedDecoder
from polarized_vae.text.pretrained.generation import Job
from polarized_vae.text.pretrained.prompts import Memory
from polarized_vae.text.pretrained.sentences import padded


def _longest(jobs: Sequence[Job]) -> int:
    return 3 * max(len(job.source) for job in jobs) // 2 + 16  # as in our own decoder


class PlainDecoder:
    """`transformers.generate` in fp32, greedily, from the same prompts as ours."""

    def __init__(self, decoder: PretrainedDecoder) -> None:
        self.decoder, backbone = decoder, decoder.backbone
        with without_bars(transformers):
            self.model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                backbone.checkpoint.folder, dtype=torch.float32
            ).eval()
        for name in (key.replace("-", ".") for key in backbone.adapters):
            self.model.base_model.get_submodule(name).weight.data = backbone.merged(name)[0]
        self.model.generation_config = transformers.GenerationConfig(  # the stored one asks for a beam
            use_cache=True,
            eos_token_id=decoder.end,
            pad_token_id=self.model.config.pad_token_id,
            decoder_start_token_id=decoder.opening[0],
        )

    def framed(self, job: Job) -> tuple[int, ...]:
        return (*self.decoder.opening[1:], *job.source, self.decoder.end)

    def decode(self, jobs: Sequence[Job], batch: int) -> list[str]:
        return [
            text for start in range(0, len(jobs), batch) for text in self._batch(jobs[start : start + batch])
        ]

    @torch.no_grad()
    def _batch(self, jobs: Sequence[Job]) -> list[str]:
        decoder, count = self.decoder, len(jobs)
        ids, real = padded(list(map(self.framed, jobs)), torch.device("cpu"))
        states = self.model.get_encoder()(input_ids=ids, attention_mask=real).last_hidden_state
        meaning, style = torch.zeros(count, decoder.meaning_size), torch.stack([job.style for job in jobs])
        prompt = decoder.prompt(meaning, style, Memory(states, real, torch.arange(count)))
        memory, seen = prompt.joined()
        # The adapters were trained on a short list of tokens, so the others are barred here too.
        barred = torch.full((count, self.model.config.vocab_size), -torch.inf)
        for row, job in zip(barred, jobs, strict=True):
            row[[*decoder.writable.tolist(), *decoder.short_lists.of(job.source)]] = 0
        with self.model.get_decoder().embed_tokens.register_forward_hook(
            lambda *call: call[2] + prompt.shift
        ):
            written = self.model.generate(
                encoder_outputs=BaseModelOutput(last_hidden_state=memory),
                attention_mask=seen.long(),
                decoder_input_ids=torch.tensor([decoder.opening] * count),
                logits_processor=[lambda _, scores: scores + barred],
                max_new_tokens=_longest(jobs),
            )
        return [decoder.tokenizer.decode(own).strip() for own in written.tolist()]


class CTranslate2Decoder:
    """In int8. It cannot take the codes' prompt, so it writes other sentences, of about the same length."""

    def __init__(self, plain: PlainDecoder, folder: Path) -> None:
        import ctranslate2

        class Converter(ctranslate2.converters.TransformersConverter):
            def load_model(self, *_: object, **__: object) -> object:
                return copy.deepcopy(plain.model)  # the converter rescales the weights in place

        self._plain = plain
        Converter(str(plain.decoder.backbone.checkpoint.folder)).convert(
            str(folder), quantization="int8", force=True
        )
        self._translator = ctranslate2.Translator(
            str(folder), compute_type="int8", intra_threads=torch.get_num_threads()
        )

    def decode(self, jobs: Sequence[Job], batch: int) -> list[str]:
        decoder = self._plain.decoder
        spell = decoder.tokenizer.id_to_token
        found = self._translator.translate_batch(
            [list(map(spell, self._plain.framed(job))) for job in jobs],
            [list(map(spell, decoder.opening[1:]))] * len(jobs),
            max_batch_size=batch,
            beam_size=1,
            max_decoding_length=_longest(jobs),
        )
        written = (list(map(decoder.tokenizer.token_to_id, own.hypotheses[0])) for own in found)
        return [decoder.tokenizer.decode(ids).strip() for ids in written]
