import numpy as np, torch
from dataclasses import replace
from functools import cached_property
from polarized_vae.support.cache import cached, fingerprint
from polarized_vae.model.text_medium import TextMedium
from polarized_vae.model.medium import Medium
from polarized_vae.text.pretrained.adapters import load_model
from polarized_vae.text.pretrained.decoder import PretrainedDecoder
from polarized_vae.text.pretrained.downloads import fetch
from polarized_vae.text.pretrained.encoders import *
from polarized_vae.text.pretrained.generation import Job, generate
from polarized_vae.text.pretrained.output_tokens import OutputTokens
from polarized_vae.text.pretrained.sentences import *

class PretrainedMedium(TextMedium):
    @staticmethod
    def codec_type(config): return OutputTokens
    @classmethod
    def fit(cls, corpus, config):
        t = tokenizer_of(config.pretrained.backbone)
        return OutputTokens.fit(Sentences.of(t, corpus.examples).paired(corpus, t))
    @classmethod
    def extend(cls, codec, corpus, config): return OutputTokens([*codec.ids, *cls.fit(corpus, config).ids])
    @property
    def tokenizer(self): return tokenizer_of(self.config.pretrained.backbone)
    @cached_property
    def _backbone(self): return load_model("AutoModelForSeq2SeqLM", fetch(self.config.pretrained.backbone, BACKBONE_PURPOSE))
    def encoder(self, config):
        table = self._backbone.get_input_embeddings().weight
        return SentenceEncoder(config, table, self.config.pretrained.sentence_encoder) if config.kind == "sentence" else SequenceEncoder(config, table)
    def decoder(self, latent_size): return PretrainedDecoder(self.config, self._backbone, self.tokenizer, self.codec.ids)
    def read(self, examples): return Sentences.of(self.tokenizer, examples)
    def read_corpus(self, corpus):
        name = self.config.pretrained.sentence_encoder
        import pickle, os
        memo = pickle.load(open('/work/scratch/vec.pk','rb')) if os.path.exists('/work/scratch/vec.pk') else {}
        new = [t for t in corpus.examples if t not in memo]
        if new:
            memo.update(zip(new, sentence_vectors(name, new))); pickle.dump(memo, open('/work/scratch/vec.pk','wb'))
        return replace(self.read(corpus.examples).paired(corpus, self.tokenizer), vectors=np.stack([memo[t] for t in corpus.examples]))
    def write(self, network, codes, sources, decoding, generator):
        d = network.decoder
        m, s = d.split(codes)
        return [g.text for g in generate(d, [Job(sources.ids[i] if sources is not None and sources.lengths[i] else (), s[i], 0, m[i]) for i in range(len(codes))], decoding, generator)]
    def describe(self): return f"sentences, {len(self.codec.ids)} writable"
