import json

import pytest

from polarized_vae.cli.streams import answer_rows, input_rows
from polarized_vae.support.errors import ExampleError, InputError
from polarized_vae.support.streaming import despite_faults


def shout(rows):
    for index, row in enumerate(rows):
        if row.values["text"] == "bad":
            raise ExampleError(index, "is bad.")
    return [row.values["text"].upper() for row in rows]


def run(rows, as_json=False):
    for result in answer_rows(shout, rows, as_json=as_json):
        print(result)


FILES = {
    "a.txt": (b"one\nbad\n\xe9\n" + b"x" * 250_000 + b"\n\ntwo\n", 2),
    "a.csv": (b'text,id\none,1\nbad,2\n"open, wide,3\nshort\n\ntwo,6\n', 3),
    "a.jsonl": (b'{"text": "one"}\n{"text": "bad"}\n{"text": \n{"txt": "x"}\n\n{"text": "two"}', 2),
}


@pytest.mark.parametrize("name", FILES)
def test_bad_lines_are_reported_and_keep_their_places(tmp_path, capsys, name):
    content, first = FILES[name]
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"3 of 6 inputs could not be done, the first on line {first}"):
        run(input_rows(None, tmp_path / name))
    out, err = capsys.readouterr()
    assert out.splitlines() == ["ONE", "", "", "", "", "TWO"]
    assert [line.split()[2].rstrip(":") for line in err.splitlines()] == [str(first + n) for n in range(3)]


def test_with_json_a_bad_line_is_an_object(capsys):
    with pytest.raises(InputError):
        run(input_rows(["bad", "one"], None), as_json=True)
    assert json.loads(capsys.readouterr().out.splitlines()[0]) == {"error": "Line 1 is bad.", "line": 1}


def test_one_bad_argument_gives_one_error_and_no_output(capsys):
    with pytest.raises(InputError, match="is bad"):
        run(input_rows(["bad"], None))
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("every", [1, 2, 37, 500])
def test_work_stays_linear_however_many_inputs_are_bad(every):
    seen = []

    def work(numbers):
        seen.append(len(numbers))
        for index, number in enumerate(numbers):
            if number % every == 0:
                raise ExampleError(index, "is bad.")
        return numbers

    answers = despite_faults(work, list(range(4000)))
    assert [isinstance(answer, ExampleError) for answer in answers] == [n % every == 0 for n in range(4000)]
    assert all(getattr(answer, "index", answer) == place for place, answer in enumerate(answers))
    assert sum(seen) < 40 * 4000
