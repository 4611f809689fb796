"""The paper's encoder: a bidirectional LSTM."""

from torch import Tensor, nn

from polarized_vae.config import EncoderConfig
from polarized_vae.devices import on
from polarized_vae.text.layers import remembering_lstm, word_embedding
from polarized_vae.text.recurrence import final_states
from polarized_vae.text.sequences import Layout, Packed, Sequences


class LSTMEncoder(nn.Module):
    def __init__(self, config: EncoderConfig, vocabulary_size: int) -> None:
        super().__init__()
        self.embedding = word_embedding(vocabulary_size, config.embedding_size)
        self.lstm = remembering_lstm(config.embedding_size, config.hidden_size, bidirectional=True)
        self.output_size = 2 * config.hidden_size

    def forward(self, sentences: Sequences) -> Tensor:
        """Features of sentences of one word or more: [sentences, output_size]."""
        device, layout = self.embedding.weight.device, Layout(sentences.lengths)
        batch = Packed.of(sentences.ids[sentences.starts[layout.sentence] + layout.step], layout, device)
        mirrored, ends = on(device, layout.mirrored()), on(device, layout.ends())
        return final_states(self.lstm, self.embedding, batch, mirrored, ends)
