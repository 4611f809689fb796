import pytest
from huggingface_hub.errors import RepositoryNotFoundError, RevisionNotFoundError

from polarized_vae import InputError
from polarized_vae.model.hub import locate


def test_a_revision_is_passed_on_and_a_folder_named_like_the_owner_is_no_obstacle(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "owner").mkdir()
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda name, revision, **_: f"{name}/{revision}")
    assert locate("owner/model@refs/pr/1", list).as_posix() == "owner/model/refs/pr/1"
    assert locate("owner/model", list).as_posix() == "owner/model/None"


@pytest.mark.parametrize(
    ("kind", "hint"), [(RepositoryNotFoundError, "hf auth login"), (RevisionNotFoundError, "After the @")]
)
def test_the_hubs_refusal_comes_with_its_fix(monkeypatch, kind, hint):
    def refuse(*_, **__):
        raise kind.__new__(kind)  # its arguments differ between versions of the library

    monkeypatch.setattr("huggingface_hub.snapshot_download", refuse)
    with pytest.raises(InputError, match=f"no folder owner/model@v2.*{hint}"):
        locate("owner/model@v2", list)
