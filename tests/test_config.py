import pytest

from polarized_vae.config import Config, Decoding
from polarized_vae.recipes import DataProfile, recipe_names, resolve_config
from polarized_vae.support.errors import InputError


@pytest.mark.parametrize(
    ("recipe", "criteria"),
    [
        ("paper", ["entailment", "tree"]),
        ("paper-wo", ["keywords", "tree"]),
        ("paper-len", ["entailment", "length"]),
        ("paper-wo-len", ["keywords", "length"]),
    ],
)
def test_the_papers_recipes_have_its_criteria_and_sizes(recipe, criteria):
    config = resolve_config(recipe)
    assert [subspace.criterion for subspace in config.subspaces.values()] == criteria
    assert [subspace.size for subspace in config.subspaces.values()] == [64, 16]
    assert (config.decoder.hidden_size, config.training.epochs) == (128, 30)


def test_standard_is_the_paper_recipe_without_proximity():
    assert resolve_config("standard") == resolve_config("paper", settings=["subspaces.*.weight=0"])


@pytest.mark.parametrize("recipe", recipe_names())
def test_a_configuration_survives_json(recipe):
    config = resolve_config(recipe)
    assert Config.parse(config.model_dump(mode="json")) == config


def test_settings_are_laid_over_a_file_and_the_file_over_its_recipe(tmp_path):
    (tmp_path / "my.yaml").write_text("extends: paper-len\ntraining: {seed: 3, learning_rate: 1e-2}\n")
    config = resolve_config(file=tmp_path / "my.yaml", settings=["training.seed=4"])
    assert (config.training.seed, config.training.learning_rate) == (4, 0.01)
    assert config.subspaces["syntax"].criterion == "length"


def test_named_subspaces_replace_the_recipes_and_keep_settings_that_suit_them():
    subspaces = resolve_config("strong", subspaces=["shape=tree", "syntax=length", "rest=none"]).subspaces
    assert list(subspaces) == ["shape", "syntax", "rest"]
    assert subspaces["shape"] == resolve_config().subspaces["syntax"]
    assert subspaces["syntax"].mining.alike is None


def test_the_memory_goes_to_the_first_subspace_of_meaning():
    subspaces = ["rest=none", "shape=length", "words=overlap", "sense=entailment"]
    config = resolve_config("strong", subspaces=subspaces)
    assert (config.copied, config.bank_subspace) == ("words", "shape")
    assert resolve_config("general", subspaces=subspaces).copied == "words"


@pytest.mark.parametrize(
    ("subspaces", "data", "decoder"),
    [
        ([], DataProfile(), "lstm"),
        (["a=overlap", "b=tree"], DataProfile(), "lstm"),
        (["a=overlap", "b=tree"], DataProfile(english=False), "editor"),
        ([], DataProfile(english=False), "editor"),
        (["a=overlap", "b=label:stars"], DataProfile(), "editor"),
        (["a=label:digit"], DataProfile("images"), "conv"),
    ],
)
def test_the_recipe_follows_the_criteria_the_language_and_the_medium(subspaces, data, decoder):
    assert resolve_config(subspaces=subspaces, data=data).decoder.kind == decoder


def test_a_direct_encoder_is_as_wide_as_its_subspace():
    config = resolve_config(subspaces=["a=score:grade"], settings=["subspaces.a.size=24"])
    assert config.subspaces["a"].encoder.embedding_size == 24


def test_more_data_gets_a_larger_model_and_fewer_epochs_unless_the_user_says_otherwise():
    sizes = [DataProfile(examples=count) for count in (2000, 20_000, 200_000)]
    small, middle, large = (resolve_config("general", data=data) for data in sizes)
    assert small.decoder.hidden_size < middle.decoder.hidden_size < large.decoder.hidden_size
    assert small.training.epochs > middle.training.epochs > large.training.epochs
    assert small.training.kl_anneal_steps < large.training.kl_anneal_steps
    assert resolve_config("general", settings=["training.epochs=2"], data=sizes[0]).training.epochs == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"settings": ["subspaces.syntax.wieght=2"]}, r"subspaces.syntax: .* Did you mean 'weight'"),
        ({"settings": ["trainig.seed=2"]}, "Did you mean 'training'"),
        ({"settings": ["subspaces.sintax.weight=2"]}, "Did you mean 'syntax'"),
        ({"settings": ["decoder.dropout=lots"]}, "decoder.dropout: .*number"),
        ({"settings": ["decoder.hidden_size=1000000000"]}, "4096"),
        ({"settings": ["subspaces.syntax.weight=.nan"]}, "finite"),
        ({"settings": ["training.seed"]}, "KEY=VALUE"),
        ({"settings": ["training.seed=[1"]}, "not valid YAML"),
        ({"subspaces": ["text=length"]}, "cannot name a subspace"),
        ({"subspaces": ["a=length", "a=tree"]}, "twice"),
        ({"subspaces": ["mood=label:mood"]}, "Add one, such as --subspace content=overlap"),
        ({"recipe": "strong", "data": DataProfile(english=False)}, "Use the recipe 'general'"),
        ({"settings": ["subspaces.syntax.encoder.direct=true"]}, "A direct encoder is of the kind"),
        ({"recipe": "papre"}, "Did you mean 'paper'"),
    ],
)
def test_a_bad_setting_is_refused_with_its_mend(arguments, message):
    with pytest.raises(InputError, match=message):
        resolve_config(**arguments)


def test_beam_search_and_sampling_exclude_each_other():
    with pytest.raises(InputError, match="not both"):
        Decoding.parse({"beam": 2, "temperature": 1})
