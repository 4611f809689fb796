import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from polarized_vae.config import DecoderConfig, EncoderConfig
from polarized_vae.text.encoder import LSTMEncoder
from polarized_vae.text.plain.decoder import LSTMDecoder
from polarized_vae.text.sequences import BOUNDARY, Sequences

WORDS = 12
sentences = st.lists(st.lists(st.integers(2, WORDS - 1), min_size=1, max_size=7), min_size=1, max_size=6)


def assert_same_values_and_gradients(ours, plain, parameters):
    torch.testing.assert_close(ours, plain, atol=1e-4, rtol=1e-4)
    probe = torch.randn_like(plain)
    expected = torch.autograd.grad(plain, parameters, probe)
    torch.testing.assert_close(torch.autograd.grad(ours, parameters, probe), expected, atol=2e-4, rtol=1e-3)


@given(sentences, st.sampled_from([1.0, 30.0]))
def test_encoder_equals_torch_lstm_run_on_each_sentence_alone(lists, scale):
    torch.manual_seed(0)
    encoder = LSTMEncoder(EncoderConfig(embedding_size=5, hidden_size=19), WORDS)
    encoder.embedding.weight.data *= scale  # large inputs saturate the gates
    plain = torch.stack([encoder.lstm(encoder.embedding(torch.tensor(ids)))[1][0].flatten() for ids in lists])
    assert_same_values_and_gradients(encoder(Sequences.from_lists(lists)), plain, list(encoder.parameters()))


@given(sentences)
def test_decoder_loss_equals_cross_entropy_of_its_own_steps(lists):
    torch.manual_seed(0)
    decoder = LSTMDecoder(DecoderConfig(embedding_size=5, hidden_size=19, dropout=0), 3, WORDS)
    codes = torch.randn(len(lists), 3, requires_grad=True)
    plain = 0
    for code, ids in zip(codes, lists, strict=True):
        state = decoder.start(code[None])
        for word, target in zip([BOUNDARY, *ids], [*ids, BOUNDARY], strict=True):
            logits, state = decoder.step(torch.tensor([word]), state)
            plain -= logits.log_softmax(1)[0, target] / len(lists)
    ours = decoder(codes, Sequences.from_lists(lists), np.random.default_rng(0))
    assert_same_values_and_gradients(ours, plain, [codes, *decoder.parameters()])


def test_word_dropout_hides_words_in_training_only():
    decoder = LSTMDecoder(DecoderConfig(dropout=0, word_dropout=0.999999), 3, WORDS)
    for training in (True, False):
        loss = decoder.train(training)(
            torch.ones(1, 3), Sequences.from_lists([[5, 6]]), np.random.default_rng(0)
        )
        read = torch.autograd.grad(loss, decoder.embedding.weight)[0].any(1).nonzero().flatten().tolist()
        assert read == ([0, 1] if training else [1, 5, 6])


def test_a_second_backward_pass_fails_rather_than_giving_wrong_gradients():
    total = LSTMEncoder(EncoderConfig(), WORDS)(Sequences.from_lists([[2, 3]])).sum()
    total.backward(retain_graph=True)
    with pytest.raises(RuntimeError, match="inplace"):
        total.backward()


def test_nan_is_not_clamped_away():
    encoder = LSTMEncoder(EncoderConfig(), WORDS)
    encoder.embedding.weight.data[2] = torch.nan
    assert encoder(Sequences.from_lists([[2, 3]])).isnan().all()
