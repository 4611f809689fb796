import re
from pathlib import Path

import numpy as np
import pandas
import pytest
import torch
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from torch.distributions import Normal, kl_divergence
from torch.nn.functional import cosine_similarity, triplet_margin_with_distance_loss

from polarized_vae import InputError, nn

PAGE = Path(__file__).parents[2] / "docs/pytorch.md"


def triplets(negatives=3):
    torch.manual_seed(0)
    return torch.randn(5, 4), torch.randn(5, 4), torch.randn(5, negatives, 4)


def distance(left, right):
    return (1 - cosine_similarity(left, right, dim=-1)) / 2


def test_the_default_is_the_papers_loss():
    anchor, positive, negatives = triplets()
    hinges = [
        max(0, 1 + distance(a, p) - sum(distance(a, n) for n in own) / 3)
        for a, p, own in zip(anchor, positive, negatives, strict=True)
    ]
    torch.testing.assert_close(nn.ProximityLoss()(anchor, positive, negatives), sum(hinges) / 5)


def test_with_one_negative_it_is_torchs_triplet_loss():
    anchor, positive, negatives = triplets(1)
    theirs = triplet_margin_with_distance_loss(
        anchor, positive, negatives[:, 0], distance_function=distance, margin=0.1
    )
    torch.testing.assert_close(nn.ProximityLoss(margin=0.1)(anchor, positive, negatives), theirs)


def test_gaussians_normals_and_functions_agree():
    normals = [Normal(mean, mean.abs() + 0.5) for mean in triplets()]
    gaussians = [nn.Gaussian(own.mean, own.variance.log()) for own in normals]
    torch.testing.assert_close(nn.kl(*gaussians[:2]), kl_divergence(*normals[:2]).sum(-1))
    torch.testing.assert_close(nn.ProximityLoss("kl")(*normals), nn.ProximityLoss(nn.kl)(*gaussians))
    torch.testing.assert_close(nn.cosine(*triplets()[:2]), distance(*triplets()[:2]))


@pytest.mark.parametrize("kind", ["margin", "infonce"])
def test_an_anchor_with_no_valid_negative_is_left_out(kind):
    anchor, positive, negatives = (part.requires_grad_() for part in triplets())
    valid, loss = torch.ones(5, 3, dtype=torch.bool), nn.ProximityLoss(loss=kind)
    valid[0], valid[:, 2] = False, False
    masked = loss(anchor, positive, negatives, valid)
    torch.testing.assert_close(masked, loss(anchor[1:], positive[1:], negatives[1:, :2]))
    assert torch.autograd.grad(masked, anchor)[0].isfinite().all()


@pytest.mark.parametrize("kind", ["margin", "infonce"])
def test_negatives_in_the_batch_give_the_loss_of_the_same_triplets(kind):
    anchor, batch, _ = triplets()
    positives, loss = torch.tensor([1, 2, 3, 4, 0]), nn.ProximityLoss(loss=kind)
    unlike = (torch.rand(5, 5) < 0.6).scatter(1, positives[:, None], False)
    torch.testing.assert_close(
        loss.in_batch(anchor, batch, positives, unlike),
        loss(anchor, batch[positives], batch.expand(5, 5, 4), unlike),
    )


def test_equal_grades_give_no_loss():
    assert nn.ProximityLoss().graded(*triplets()[:2], torch.ones(5, dtype=torch.long)) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a, p, n: nn.ProximityLoss()(a, p, n[:, 0]), r"\[5, 4\], \[5, 4\], \[5, 4\]\. Give \[n, d\]"),
        (lambda a, p, n: nn.ProximityLoss()(a, p[:1], n), "shapes"),
        (lambda a, p, n: nn.ProximityLoss()(a, p, n[:, :0]), "shapes"),
        (lambda a, p, n: nn.ProximityLoss()(a, p, n, torch.ones(3)), r"Give \[5, 3\]"),
        (lambda a, p, n: nn.ProximityLoss()(a.numpy(), p, n), "ndarray"),
        (lambda a, p, n: nn.ProximityLoss(lambda p, q: (p.mean - q.mean).sum())(a, p, n), "last dimension"),
        (lambda a, p, n: nn.ProximityLoss().graded(a, p, torch.ones(2)), "grades"),
        (lambda a, p, n: nn.ProximityLoss().in_batch(a, p, torch.arange(5), torch.ones(5)), "n, rows"),
        (lambda a, p, n: nn.ProximityLoss("cosin"), "Did you mean 'cosine'"),
        (lambda a, p, n: nn.mine("label", a), "reads y"),
        (lambda a, p, n: nn.mine("label", a, [0, 1]), "5 examples"),
        (lambda a, p, n: nn.mine("pairs", a, pairs=[(0, 9)]), "from 0 to 4"),
    ],
)
def test_a_mistake_gets_one_clear_error(call, message):
    with pytest.raises(InputError, match=message):
        call(*triplets())


TEXTS = ["a b", "a b", "c d e f g h i", "j k", "l m n o p q r"]
LINKS = [(0, 3), (1, 3), (2, 4)]


@pytest.mark.parametrize(
    ("criterion", "arguments"),
    [
        ("length", {}),
        ("label", {"y": torch.tensor([0, 0, 1, 0, 1])}),
        ("value", {"y": np.array([1.0, 1, 9, 1, 9])}),
        ("label:Kind", {"y": pandas.DataFrame({"Kind": list("xxyxy"), "z": 1}, index=[4, 3, 2, 1, 0])}),
        ("pairs", {"pairs": np.array(LINKS)}),
        ("entailment", {"pairs": [(*pair, "entailment") for pair in LINKS]}),
        ("score", {"pairs": [*((*pair, 5) for pair in LINKS), (0, 2, 1)]}),
        (lambda text: len(text) > 5, {}),
    ],
)
def test_mining_keeps_the_rows_numbers_when_an_example_repeats(criterion, arguments):
    relation = nn.mine(criterion, TEXTS, **arguments)
    assert [relation.positives[row].tolist() for row in (0, 1, 2, 4)] == [[3], [3], [4], [2]]
    assert relation.unlike(np.array([0]), np.arange(5)).tolist() == [[False, False, True, False, True]]


def test_an_epoch_has_each_labelled_example_as_an_anchor_once(caplog):
    labels = [None, *np.arange(49) % 3]
    sampler = nn.ProximityBatchSampler(nn.mine("label", np.eye(50), labels), batch_size=16, negatives=2)
    first, anchors = list(sampler), []
    for batch in first:
        rows = torch.tensor(batch)
        anchor, positive, negatives = sampler.split(rows)
        assert (anchor % 3 == positive % 3).all() and (anchor != positive).all()
        assert (anchor[:, None] % 3 != negatives % 3).all() and rows.all()
        assert sampler.split(nn.Gaussian(rows, -rows))[2].log_variance.equal(-negatives)
        anchors += anchor.tolist()
    assert sorted(anchors) == list(range(1, 50)) and len(first) == len(sampler) == 4
    assert "1 examples" in caplog.text
    assert first != list(sampler)
    assert first == list(nn.ProximityBatchSampler(sampler.relation, 16, 2))


def test_the_page_gathers_the_digits_and_its_loss_is_why():
    (code,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(), re.DOTALL)
    scores = []
    for program in (code, code.replace("+ proximity(", "+ 0 * proximity(")):
        torch.manual_seed(0)
        exec(program, names := {})
        codes = names["encoder"](names["images"])[:, :4].detach().numpy()
        scores.append(cross_val_score(KNeighborsClassifier(), codes, names["digits"], cv=3).mean())
    assert scores[0] > 0.9 > scores[1] + 0.1


def test_training_runs_this_module(train_small, monkeypatch):
    calls, forward = [], nn.ProximityLoss.forward
    monkeypatch.setattr(nn.ProximityLoss, "forward", lambda *given: calls.append(1) or forward(*given))
    train_small(max_steps=1)
    assert calls
