import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode

from polarized_vae.text.layers.products import Linear, bf16_products, product


class Products(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.seen = set()

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        if function is torch.ops.aten.mm.default:
            self.seen.add((args[0].dtype, *args[0].shape))
        return function(*args, **kwargs or {})


@pytest.mark.parametrize("transposed", [False, True])
@pytest.mark.parametrize("batch", [(), (2,)])
def test_a_padded_product_has_the_plain_values_and_gradients(batch, transposed):
    torch.manual_seed(0)
    left, right = (torch.randn(*batch, *shape, requires_grad=True) for shape in ((301, 77), (77, 101)))
    probe = torch.randn(*batch, 301, 101)
    with bf16_products(True):
        ours = product(left.mT.contiguous().mT if transposed else left, right)
    found, wanted = ([out, *torch.autograd.grad(out, (left, right), probe)] for out in (ours, left @ right))
    for rounded, exact in zip(found, wanted, strict=True):
        assert rounded.dtype == torch.float32
        assert 0 < (rounded - exact).norm() < 0.01 * exact.norm()


def test_batches_of_many_sizes_share_a_few_shapes():
    layer = Linear(64, 32)
    with bf16_products(True), Products() as products, torch.no_grad():
        for rows in range(1100, 1500, 23):
            assert layer(torch.ones(rows, 64)).shape == (rows, 32)
    assert products.seen == {(torch.bfloat16, rows, 64) for rows in (1152, 1280, 1408, 1536)}


def test_small_products_and_those_outside_training_are_exact():
    small, large = torch.randn(9, 9), torch.randn(200, 200)
    with bf16_products(True):
        assert torch.equal(product(small, small), small @ small)
    assert torch.equal(product(large, large), large @ large)
