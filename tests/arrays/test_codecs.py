import io
import os

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import soundfile
from PIL import Image
from scipy import signal

from polarized_vae.arrays import CODECS
from polarized_vae.arrays.layers import ArrayDecoder, ArrayEncoder, weight_count
from polarized_vae.arrays.spectrogram import Spectrogram, mel_filters
from polarized_vae.data import corpus_from
from polarized_vae.recipes import resolve_config
from polarized_vae.support.errors import ExampleError, InputError

RNG = np.random.default_rng(0)
PIXELS = RNG.integers(0, 256, (6, 9, 4), np.uint8)


def fitted(medium, examples, **settings):
    return CODECS[medium].fit(examples, resolve_config(medium, settings=settings))


def round_trip(codec, example):
    return codec.decode(codec.encode([example]).values.astype(np.float32))[0]


def image_file(image, format="PNG", **options):
    image.save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def sound_file(samples, rate, subtype=None):
    soundfile.write(file := io.BytesIO(), samples, rate, subtype, format="WAV")
    return file.getvalue()


def sine(hertz, seconds, rate):
    return 0.4 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def pitch(samples, rate):
    return np.fft.rfftfreq(len(samples), 1 / rate)[np.abs(np.fft.rfft(samples)).argmax()]


def test_vectors_are_standardised_and_come_back_in_their_own_units():
    vectors = RNG.normal([5, -3e4, 0], [1, 1e3, 0], (50, 3))
    codec = fitted("vectors", list(vectors))
    values = codec.encode(list(vectors)).values
    assert values.mean(0) == pytest.approx(0, abs=1e-4)
    assert values.std(0) == pytest.approx([1, 1, 0], abs=1e-4)
    assert np.array(codec.decode(values)) == pytest.approx(vectors, rel=1e-5)


def test_a_constant_and_a_large_number_come_back_exactly(tmp_path):
    vectors = [np.array([1e-6, 1.7e9 + 30 * step]) for step in range(4)]
    fitted("vectors", vectors).save(tmp_path)
    codec = CODECS["vectors"].load(tmp_path)
    imperfect = codec.encode(vectors).values + np.float32([0.0147, 0])  # as a decoder writes them
    outputs = np.array(codec.decode(imperfect))
    assert (outputs[:, 0] == 1e-6).all()
    assert outputs[:, 1] - 1.7e9 == pytest.approx([0, 30, 60, 90], abs=0.01)


def test_rows_of_npy_and_parquet_files_are_examples(tmp_path):
    vectors = RNG.normal(size=(4, 3))
    np.save(tmp_path / "a#1.npy", vectors)
    pq.write_table(pa.table({"id": list("abcd"), "vector": vectors.tolist()}), tmp_path / "b.parquet")
    codec = fitted("vectors", list(vectors))
    for name in ("a#1.npy#2", "b.parquet#2"):
        assert codec.read(tmp_path / name) == pytest.approx(vectors[2])
    for name, message in {"a#1.npy#4": "not one of the 4 rows", "b.parquet": "FILE#ROW"}.items():
        with pytest.raises(ExampleError, match=message):
            codec.read(tmp_path / name)


def test_a_pickle_is_never_opened(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "opened"),)

    np.save(tmp_path / "trap.npy", np.array([Trap()]), allow_pickle=True)
    codec = fitted("vectors", [np.ones(1)])
    for given in (tmp_path / "trap.npy", (tmp_path / "trap.npy").read_bytes()):
        with pytest.raises(ExampleError, match=r"not a whole \.npy file"):
            codec.encode([given])
    assert not (tmp_path / "opened").exists()


@pytest.mark.parametrize("channels", [0, slice(2), slice(3), slice(4)])
def test_an_image_keeps_its_pixels_and_channels(channels, caplog):
    pixels = PIXELS[..., channels] | 128  # nearly transparent pixels keep less of their colour
    codec = fitted("images", [file := image_file(Image.fromarray(pixels))])
    written = np.array(Image.open(io.BytesIO(codec.to_bytes(round_trip(codec, file)))))
    assert written.shape == pixels.shape and np.abs(written.astype(int) - pixels).max() <= 1
    assert not caplog.text


@pytest.mark.parametrize(
    ("mode", "format"), [("1", "PNG"), ("P", "GIF"), ("CMYK", "TIFF"), ("YCbCr", "JPEG"), ("RGBA", "WEBP")]
)
def test_any_mode_is_read(mode, format):
    colour = (255, 255, 255) if mode == "1" else (204, 51, 0)
    file = image_file(Image.new("RGB", (9, 6), colour).convert(mode), format)
    assert fitted("images", [PIXELS[..., :3]]).read(file)[3, 4] == pytest.approx(colour, abs=4)


@pytest.mark.parametrize("format", ["GIF", "PNG", "TIFF", "WEBP"])
def test_an_image_of_several_frames_is_refused_as_a_file_and_in_memory(format):
    first, second = (Image.new("RGB", (9, 6), colour) for colour in ("red", "blue"))
    file = image_file(first, format, save_all=True, append_images=[second])
    codec, opened = fitted("images", [first]), Image.open(io.BytesIO(file))
    for example in (file, opened):
        with pytest.raises(ExampleError, match="several frames"):
            codec.read(example)
    with pytest.raises(InputError, match=r"row 2.*several frames"):
        corpus_from({"image": [first, opened]})
    assert codec.read(opened.copy())[0, 0].tolist() == pytest.approx((255, 0, 0), abs=4)


def test_a_phones_photograph_is_read_without_its_preview():
    preview = Image.new("RGB", (3, 2), "blue")
    file = image_file(Image.new("RGB", (9, 6), "red"), "MPO", save_all=True, append_images=[preview])
    assert fitted("images", [file]).read(file)[5, 8].tolist() == pytest.approx((255, 0, 0), abs=4)


def test_sixteen_bits_are_scaled_and_not_clipped():
    file = image_file(Image.fromarray(np.full((2, 2), 128 * 257, np.uint16)))
    assert (fitted("images", [file]).read(file) == 128).all()


def test_a_32_bit_tiff_is_read_as_an_array_of_integers_is():
    file = image_file(Image.fromarray(PIXELS[..., 0].astype(np.int32)), "TIFF")
    codec = fitted("images", [file])
    assert (codec.read(file) == PIXELS[..., 0]).all()
    with pytest.raises(ExampleError, match="Scale integers to 0-255"):
        codec.read(image_file(Image.new("I", (9, 6), 1000), "TIFF"))


def test_a_16_bit_png_keeps_its_transparency():
    file = image_file(Image.fromarray(np.array([[0, 128 * 257]], np.uint16)), transparency=0)
    assert fitted("images", [np.zeros((1, 2))]).read(file).tolist() == [[255, 128]]


@pytest.mark.parametrize("mode", ["P", "CMYK", "HSV"])
def test_a_pillow_object_keeps_its_colours(mode):
    image = Image.new("RGB", (9, 6), (204, 51, 0)).convert(mode)
    (held,) = corpus_from([image]).arrays.values()
    for given in (image, held):
        assert fitted("images", [PIXELS[..., :3]]).read(given)[3, 4] == pytest.approx((204, 51, 0), abs=4)


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_a_grey_tiff_on_its_side_is_turned_upright(tmp_path, orientation):
    exif, grey = Image.Exif(), PIXELS[..., 0]
    exif[0x0112] = orientation
    Image.fromarray(grey).save(tmp_path / "a.tif", exif=exif)
    upright = {5: grey.T, 6: np.rot90(grey, -1), 7: np.rot90(grey, 2).T, 8: np.rot90(grey)}[orientation]
    with Image.open(tmp_path / "a.tif") as image:
        for given in (tmp_path / "a.tif", image):
            assert (fitted("images", [upright]).read(given) == upright).all()


def test_a_photograph_is_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    file = image_file(Image.fromarray(PIXELS[..., :3]), exif=exif)
    assert (fitted("images", [file]).read(file) == np.rot90(PIXELS[..., :3], -1)).all()


def test_each_change_to_images_is_said_once(caplog):
    codec = fitted("images", [np.zeros((20, 40))], **{"images.max_side": 10})
    clear = Image.new("RGBA", (33, 7), (255, 0, 0, 0))
    clear.paste((255, 0, 0, 255), (0, 0, 9, 7))
    for _ in range(2):
        pixels = codec.read(image_file(clear))
    assert pixels.shape == (5, 10) and pixels[2, 9] == 255 and pixels[2, 0] < 100
    assert [caplog.text.count(part) for part in ("resized to 10×5", "made grey", "on white")] == [1, 1, 1]


@pytest.mark.parametrize(("rate", "seconds"), [(8000, 0.2), (44_100, 0.7), (11_025, 0.05)])
def test_a_clip_keeps_its_pitch_duration_and_level_at_any_rate(rate, seconds):
    codec = fitted("audio", [sound_file(sine(300, 0.3, 8000), 8000)])
    output = round_trip(codec, sound_file(sine(900, seconds, rate), rate))
    samples, written_rate = soundfile.read(io.BytesIO(codec.to_bytes(output)))
    assert written_rate == 8000 and len(samples) / 8000 == pytest.approx(seconds, abs=0.013)
    assert pitch(samples, 8000) == pytest.approx(900, abs=25)
    assert samples.std() == pytest.approx(0.4 / 2**0.5, rel=0.3)


def test_mixing_and_resampling_are_said(caplog, tmp_path):
    codec = fitted("audio", [sound_file(sine(300, 0.1, 8000), 8000)])
    soundfile.write(tmp_path / "wide.flac", np.outer(sine(300, 0.2, 16_000), [1, 0]), 16_000)
    samples = codec.read(tmp_path / "wide.flac")
    assert samples[50:-50] == pytest.approx(sine(300, 0.2, 8000)[50:-50] / 2, abs=0.005)
    assert all(part in caplog.text for part in ("to mono", "from 16,000 Hz", "wide.flac"))


def test_a_long_clip_is_refused_and_never_cut():
    clip = sound_file(sine(300, 7, 8000), 8000)
    with pytest.raises(ExampleError, match=r"lasts 7\.00 s.*audio\.max_seconds"):
        fitted("audio", [clip])
    assert len(fitted("audio", [clip], **{"audio.max_seconds": 7}).read(clip)) == 56_000


def test_channels_in_opposite_phase_do_not_cancel():
    clip = sound_file(np.outer(sine(300, 0.1, 8000), [1, -1]), 8000)
    assert np.abs(fitted("audio", [clip]).read(clip)) == pytest.approx(np.abs(sine(300, 0.1, 8000)), abs=1e-3)


@pytest.mark.parametrize("format", ["WAV", "AIFF", "FLAC", "OGG", "MP3"])
def test_a_sound_file_that_was_cut_short_is_refused(format):
    soundfile.write(file := io.BytesIO(), RNG.uniform(-0.3, 0.3, 64_000), 16_000, format=format)
    codec, whole = fitted("audio", [file.getvalue()]), file.getvalue()
    with pytest.raises(ExampleError, match=r"cut short|whole WAV"):
        codec.read(whole[: len(whole) // 4])


def test_a_wav_that_was_written_to_a_pipe_is_whole():
    clip = sound_file(sine(300, 0.1, 8000), 8000)
    piped = clip[:4] + b"\xff" * 4 + clip[8:40] + b"\xff" * 4 + clip[44:]
    assert len(fitted("audio", [clip]).read(piped)) == 800


def test_the_spectrogram_is_scipys_and_griffin_lim_recovers_it():
    samples, spectrogram = signal.chirp(np.arange(3840) / 8000, 200, 0.48, 3000) / 2, Spectrogram(8000, 80)
    magnitudes = np.abs(signal.stft(samples, nperseg=384, noverlap=288)[2])
    mel = np.exp(spectrogram.analyse(samples))
    assert mel == pytest.approx(mel_filters(8000, 384, 80) @ magnitudes + 1e-5, abs=1e-6)
    again = np.exp(spectrogram.analyse(spectrogram.synthesise(np.log(mel))))
    assert np.linalg.norm(again - mel) < 0.12 * np.linalg.norm(mel)


GOOD = {"vectors": np.arange(3.0), "images": PIXELS, "audio": sound_file(sine(300, 0.1, 8000), 8000)}
BAD = [
    *((medium, "no/such/file", "not a file") for medium in GOOD),
    *((medium, "a\0" * 5000, "not a file") for medium in GOOD),
    *((medium, np.zeros(0), "empty") for medium in GOOD),
    *((medium, {"path": 1}, "only numbers") for medium in GOOD),
    ("vectors", np.array([1, np.nan, 2]), "NaN"),
    ("vectors", np.ones(4), "has 4 numbers. Give vectors of 3"),
    ("vectors", np.ones(70_000), "limit is 65,536"),
    ("vectors", np.full(3, 1e9), "standard deviations"),
    ("vectors", np.full(3, 1e300), "too large"),
    ("vectors", GOOD["audio"], "not a vector"),
    ("images", GOOD["audio"], "cannot be read as an image"),
    ("images", image_file(Image.fromarray(PIXELS))[:100], "cannot be read as an image"),
    ("images", b"P5 9000 9000 255 ", "limit of 64,000,000 pixels"),
    ("images", b"P5 90000 90000 255 ", "limit of 64,000,000 pixels"),
    ("images", np.zeros((3, 8, 8)), "height, width"),
    ("images", np.full((2, 2), 16.0), "floats to 0-1"),
    ("images", np.full((2, 2), np.inf), "NaN"),
    ("audio", b"RIFF", "cannot be read as sound"),
    ("audio", sound_file(np.zeros(0), 8000), "no samples"),
    ("audio", sound_file(np.zeros(9), 10), "at 10 Hz"),
    ("audio", sound_file(np.full(9, np.nan), 8000, "FLOAT"), "NaN"),
    ("audio", np.zeros((2, 800)), "up to 8 channels"),
    ("audio", np.full(800, 9000.0), "louder than full scale"),
]


@pytest.mark.parametrize(("medium", "bad", "message"), BAD, ids=[f"{row[0]}-{row[2]}" for row in BAD])
def test_a_bad_example_is_refused_by_its_place(medium, bad, message):
    with pytest.raises(ExampleError, match=f"Example 3 .*{message}"):
        fitted(medium, [GOOD[medium]]).encode([GOOD[medium], None, bad])


def test_a_huge_file_and_too_many_examples_are_refused_unread(tmp_path):
    codec = fitted("images", [np.zeros((64, 64))])
    with (tmp_path / "huge.png").open("wb") as file:
        file.truncate(2**30 + 1)
    with pytest.raises(ExampleError, match="limit of 1 GB"):
        codec.encode([tmp_path / "huge.png"])
    with pytest.raises(InputError, match="limit is 8 GB"):
        codec.encode(["unread.png"] * 1_100_000)


@pytest.mark.parametrize("shape", [(3, 1, 1), (1, 7, 50), (4, 33, 31), (81, 40), (9, 8)])
def test_layers_fit_any_grid_and_are_counted_before_they_are_made(shape):
    import torch

    config = resolve_config("images", settings={"decoder.kind": "conv", "subspaces.*.encoder.kind": "conv"})
    settings = config.subspaces["rest"].encoder
    encoder, decoder = ArrayEncoder(settings, shape), ArrayDecoder(config.decoder, 5, shape)
    written = decoder.write(torch.zeros(2, 5))
    assert written.shape == (2, *shape) and encoder.layers(written).shape == (2, encoder.output_size)
    for layers, own in ((encoder, settings), (decoder, config.decoder)):
        assert 1 <= weight_count(shape, own) / sum(part.numel() for part in layers.parameters()) < 2
