import pytest

from polarized_vae.data.system_files import read_inputs, read_outputs
from polarized_vae.data.table import Asked
from polarized_vae.evaluation.inputs import read_job
from polarized_vae.support.errors import InputError


def test_blank_ends_spaces_and_the_unicode_form_change_nothing(tmp_path):
    table, outputs = tmp_path / "in.csv", tmp_path / "out.txt"
    table.write_text(
        "text,syntax,reference\nZoe\u0308 ran.,Go.,Zoe\u0308 fled.\nAnn sat.,Go.,Sit.\n,,\n\n", "utf-8"
    )
    outputs.write_text("Zoe\u0308 fled. \n\n\n \n", "utf-8")
    job = read_job(None, table, outputs, (), (), {}, Asked(), "cpu")
    assert (job.written, job.swaps.references) == (["Zoë fled.", ""], [["Zoë fled.", "Sit."]])
    assert read_inputs(table, ["text"], "utf-8")["text"] == job.swaps.texts == ["Zoë ran.", "Ann sat."]


def test_a_spare_output_is_refused_and_references_do_not_stand_in_for_texts(tmp_path):
    (file := tmp_path / "a.csv").write_text("syntax,reference\n\nDid he go home?,The cook made the pies.\n")
    with pytest.raises(InputError, match="3 lines, but there are 2 pairs"):
        read_outputs(file, 2)
    with pytest.raises(InputError, match="no column 'text'"):
        read_inputs(file, ["text"], "utf-8")
