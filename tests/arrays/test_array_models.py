import json
import shutil

import numpy as np
import pytest
import soundfile
from PIL import Image

from polarized_vae import Decoding, InputError, PolarizedVAE, train
from polarized_vae.cli import main

SUFFIXES = {"vectors": ".npy", "images": ".png", "audio": ".wav"}
every_medium = pytest.mark.parametrize("medium", SUFFIXES)


def attributes(path):
    """The two attributes of a file like those in conftest.py, measured from its content."""
    if path.endswith(".npy"):
        vector = np.load(path)
        return vector[:3].mean() > 50, vector[3:].mean() > 0.005
    if path.endswith(".png"):
        pixels = np.array(Image.open(path), int)
        return pixels[:, 5:].sum() > pixels[:, :5].sum(), pixels[..., 2].sum() > pixels[..., 0].sum()
    samples, rate = soundfile.read(path)
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples) > 1000, len(samples) / rate > 0.15


@pytest.fixture
def pvae(capsys, folders, medium, tmp_path, monkeypatch):
    """Runs a command on the medium's model. `@0_1` stands for a file with those attributes."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        words = [word.replace("@", f"{folders[medium]}/") for word in line.split()]
        words = [
            f"{word}_0{SUFFIXES[medium]}" if word[-3:] in ("0_0", "0_1", "1_0", "1_1") else word
            for word in words
        ]
        with pytest.raises(SystemExit) as stop:
            main([*words, *["--model", str(folders[medium] / "model")] * (words[0] != "inspect")])
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return (printed.out.splitlines(), printed.err) if status else printed.out.splitlines()

    return run


@every_medium
def test_an_exemplar_or_a_value_changes_only_its_own_attribute(pvae, medium):
    assert pvae(f"transfer @0_0 --take second=@1_1 --out one{SUFFIXES[medium]}") == [f"one{SUFFIXES[medium]}"]
    assert attributes(f"one{SUFFIXES[medium]}") == (0, 1)
    assert list(map(attributes, pvae("transfer @0_0 @0_1 --to first=b --out many"))) == [(1, 0), (1, 1)]


@every_medium
def test_the_other_commands_write_and_read_files(pvae, medium):
    assert list(map(attributes, pvae("reconstruct @1_0 @0_1 --out same"))) == [(1, 0), (0, 1)]
    walk = pvae("interpolate @0_0 @1_1 --subspace first --steps 3 --out walk")
    assert [attributes(walk[0]), attributes(walk[2])] == [(0, 0), (1, 0)]
    assert pvae("sample -n 2 --out new") == [f"new/000{number}{SUFFIXES[medium]}" for number in (1, 2)]
    encoded = [json.loads(line) for line in pvae("encode --input @table.csv --json")]
    assert len(encoded) == 40 and list(encoded[0]) == ["path", "first", "second"]
    (line,) = pvae("search @1_0 --data @table.csv --subspace second -n 20")
    assert {attributes(path)[1] for path in line.split("\t")} == {0}
    assert json.loads(pvae("inspect @table.csv --subspace first=label:first --json")[0])["examples"] == 40


@pytest.mark.parametrize("medium", ["images"])
def test_a_table_steers_row_by_row_and_a_bad_row_keeps_its_place(pvae, folders, tmp_path):
    shutil.copytree(folders["images"], tmp_path / "data")
    rows = "0_0_0.png,1_1_0.png,x", "lost.png,1_1_0.png,x", "1_0_0.png,0_0_0.png,y"
    (tmp_path / "data/swaps.csv").write_text("\n".join(["path,first,to:second", *rows]))
    lines, errors = pvae("transfer --input data/swaps.csv --out out", status=2)
    assert lines == ["out/0001.png", "", "out/0003.png"] and "Line 3" in errors and "lost.png" in errors
    assert [attributes(lines[0]), attributes(lines[2])] == [(1, 0), (0, 1)]


@pytest.mark.parametrize("medium", ["images"])
def test_no_file_is_replaced_unless_asked(pvae, tmp_path):
    (tmp_path / "0002.png").write_text("mine")
    assert "--overwrite" in pvae("sample -n 2 --out .", status=2)[1]
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]
    pvae("sample -n 2 --out . --overwrite")
    assert Image.open(tmp_path / "0002.png").size == (10, 7)


@pytest.mark.parametrize("medium", ["images"])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("reconstruct @0_0", "Give --out"),
        ("reconstruct @0_0 @0_1 --out one.png", "Give --out a folder"),
        ("reconstruct @0_0 --out one.jpg", "Give --out one.png"),
        ("reconstruct @0_0 --out @table.csv", "Cannot write"),
        ("reconstruct @0_0 --beam 3 --out out", "beam acts on text"),
        ("paraphrase @0_0", "Paraphrasing is for text"),
        ("transfer @0_0 --take first=@1_1 -n 3 --out out", "Candidates are for text"),
        ("transfer @0_0 --take first=lost.png --out out", "lost.png', which is not a file"),
    ],
)
def test_a_wrong_request_is_refused_and_writes_nothing(pvae, tmp_path, line, message):
    assert message in pvae(line, status=2)[1]
    assert not list(tmp_path.iterdir())


@every_medium
def test_paths_bytes_and_arrays_are_the_same_example(folders, medium):
    model = PolarizedVAE.from_pretrained(folders[medium] / "model")
    path = folders[medium] / f"1_0_0{model.suffix}"
    array, (expected,) = model.read(path), model.encode(path)["first"]
    for given, count in (
        (array, 1),
        (np.stack([array] * 2), 2),
        ([path.read_bytes(), str(path), str(path)], 3),
    ):
        assert model.encode(given)["first"] == pytest.approx(np.stack([expected] * count), abs=1e-4)
    assert model.reconstruct(["", array])[0] is None and model.reconstruct([]) == []
    assert model.predict(array) == {"first": ["b"], "second": ["x"]}
    assert (
        model.sample(1, decoding=Decoding(seed=1))[0] == model.sample(1, decoding=Decoding(seed=1))[0]
    ).all()


def test_arrays_in_python_are_trained_on():
    clips = {"clip": list(np.random.default_rng(0).normal(0, 0.1, (8, 400)))}
    usual = {"max_steps": 1, "verbose": False}
    assert train(clips, **usual).sample(1)[0].shape == (400,)
    assert train(clips, recipe="audio", settings={"audio.rate": 4000}, **usual).sample_rate == 4000
    with pytest.raises(InputError, match=r"Set audio\.rate"):
        train(clips, recipe="audio", **usual)


def test_training_names_a_bad_file_and_a_recipe_of_another_medium(folders, tmp_path):
    table = shutil.copytree(folders["images"], tmp_path / "data") / "table.csv"
    with pytest.raises(InputError, match="holds images, and the model is for audio"):
        train(table, recipe="audio", verbose=False)
    (table.parent / "1_0_7.png").write_text("not a picture")
    with pytest.raises(InputError, match=r"1_0_7\.png', which cannot be read"):
        train(table, verbose=False)
