import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from polarized_vae.sklearn import SubspaceTransformer

QUICK = {"training.max_steps": 20, "training.learning_rate": 0.02, "subspaces.*.size": 4}
BOTH = {"mood": "label:mood", "topic": "label:topic"}


def test_a_pipeline_on_vectors_is_cross_validated(points):
    pipeline = make_pipeline(SubspaceTransformer(settings=QUICK), LogisticRegression())
    assert cross_val_score(pipeline, points.x, points.mood, cv=2).min() > 0.9


def test_a_pipeline_on_a_shuffled_column_of_text_pairs_it_with_y_by_position(reviews, tiny_encoder):
    frame = pd.DataFrame(reviews).sample(frac=1, random_state=0)
    step = SubspaceTransformer({"mood": "label"}, backbone=tiny_encoder, settings={"training.max_steps": 2})
    pipeline = make_pipeline(step, LogisticRegression()).fit(frame.text, frame.mood.reset_index(drop=True))
    copy = pickle.loads(pickle.dumps(pipeline))  # as joblib does between processes
    assert copy.score(frame[["text"]], frame.mood) == 1
    erased = (
        step.set_params(erase="mood").set_output(transform="pandas").fit_transform(frame.text, frame.mood)
    )
    assert list(erased.columns) == [f"erased_{at}" for at in range(32)]


def test_kept_subspaces_name_the_columns_and_a_clone_gives_the_same(points):
    y = pd.DataFrame({"mood": points.mood, "topic": points.topic})
    step = SubspaceTransformer(BOTH, keep=["topic"], settings=QUICK).set_output(transform="pandas")
    codes = step.fit_transform(points.x, y)
    assert list(codes.columns) == ["topic_0", "topic_1", "topic_2", "topic_3"]
    with pytest.raises(NotFittedError):
        clone(step).transform(points.x)
    pd.testing.assert_frame_equal(clone(step).fit_transform(points.x, y), codes)


def test_an_erased_frame_keeps_its_names_and_index_and_says_nothing_of_y(points):
    frame = pd.DataFrame(points.x, index=range(600, 0, -1), columns=list("abcdefghijkl"))
    step = SubspaceTransformer({"age": "value"}, erase="age").set_output(transform="pandas")
    erased = step.fit_transform(frame, points.age)
    assert erased.columns.equals(frame.columns)
    assert erased.index.equals(frame.index)
    assert LinearRegression().fit(frame, points.age).score(frame, points.age) > 0.5
    assert erased.corrwith(pd.Series(points.age, frame.index)).abs().max() < 1e-4
    with pytest.raises(ValueError, match="feature names should match"):
        step.transform(frame[frame.columns[::-1]])


@pytest.mark.parametrize(
    ("arguments", "y", "message"),
    [
        ({}, None, "y is None"),
        ({}, np.zeros(5), "600 rows and y has 5"),
        ({}, np.zeros((600, 2)), "DataFrame that names them"),
        ({}, pd.DataFrame({"a": [1], "b": [2]}), "'label:a'"),
        ({"keep": "lable"}, np.zeros(600), "Did you mean 'label'"),
        ({"keep": "label", "erase": "label"}, np.zeros(600), "Give one of them"),
    ],
)
def test_a_bad_request_is_refused_before_training(points, arguments, y, message):
    with pytest.raises(ValueError, match=message):
        SubspaceTransformer(**arguments).fit(points.x, y)
