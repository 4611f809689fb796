"""Rows of a table of numbers as examples."""

import torch

from polarized_vae.arrays.vector_medium import VectorMedium
from polarized_vae.model import inference
from polarized_vae.model.aligned import AlignedRequest
from polarized_vae.model.inputs import Output
from polarized_vae.model.network import Network
from polarized_vae.model.request import Request


class TableMedium(VectorMedium):
    @torch.no_grad()
    def transfer(self, network: Network, request: Request) -> list[Output]:
        """A counterfactual: the row, plus the change that its new codes make to the decoder's output.

        So it keeps whatever no subspace holds, and a missing cell stays missing.
        """
        if not request.exemplars and not request.values:
            return super().transfer(network, request)
        self.refuse_text_options(request.decoding)
        aligned = AlignedRequest.of(request, network, self.read)
        new = aligned.codes(request.decoding, inference.random_stream(request.decoding))
        own = {name: inference.posterior(network, name, aligned.own).mean for name in new}
        device = next(network.parameters()).device
        after, before = (network.decoder.write(inference.joined(codes).to(device)) for codes in (new, own))
        rows = aligned.own.tensor(device) + (after - before)
        return aligned.in_place(self.codec.decode(rows.cpu().numpy()), self.blank)
