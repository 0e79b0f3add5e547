"""InducT-GAT against the same network on PyTorch Geometric's GATConv, on MR's graph."""

import json
import sys
import time

import torch
from harness import at_most, report, run_python
from torch.nn.functional import cross_entropy, dropout, relu

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.models import registry
from gainer_cli.stages.pipeline import open_task
from gainer_cli.stages.train import setup_of

# GATConv has no place for edge weights in its scores.
SETTINGS = "dataset=mr split=standard model=induct-gat edge_weights=ignored"
EPOCHS = 3


class Peer(torch.nn.Module):
    """Starts from our weights. It is given X W1, so it never holds dense one-hot features."""

    def __init__(self, ours, corpus):
        from torch_geometric.nn import GATConv

        super().__init__()
        heads, (hidden, classes) = ours.heads, ours.heads[0].second.weight.shape
        self.rate, self.texts = heads[0].dropout.rate, corpus.texts
        self.first = GATConv(1, hidden, len(heads), add_self_loops=False)
        self.first.lin = torch.nn.Identity()
        self.second = GATConv(hidden * len(heads), classes, add_self_loops=False)
        self.table = torch.nn.Parameter(torch.cat([head.first.weight.data for head in heads], 1))
        self.second.lin.weight.data = torch.cat([head.second.weight.data for head in heads]).T
        for conv, layers in ((self.first, [h.attend for h in heads]), (self.second, [ours.output])):
            scores = torch.stack([layer.score.weight.data for layer in layers])[None]
            conv.att_dst.data, conv.att_src.data = scores[..., 0].clone(), scores[..., 1].clone()
        edges, features = corpus.graph.looped.pattern, corpus.text_features.to_scipy().tocoo()
        self.edges = torch.stack([edges.columns, edges.rows]).long()
        places = torch.stack([torch.from_numpy(axis) for axis in features.coords])
        self.features = torch.sparse_coo_tensor(
            places, features.data, features.shape, check_invariants=True
        ).coalesce()

    def forward(self, _corpus):
        xw = dropout(torch.cat([self.features @ self.table, self.table]), self.rate, self.training)
        h = dropout(relu(self.first(xw, self.edges)), self.rate, self.training)
        return self.second(h, self.edges)[: self.texts]


def networks():
    workspace = Workspace()
    task = open_task(compose(SETTINGS.split(), workspace), workspace)
    model = registry.create(setup_of(task))
    torch.manual_seed(0)
    labels = torch.from_numpy(task.dataset.get("labels")[task.rows.train])
    return model.build(), model.corpus, labels


def time_epochs(side):
    network, corpus, labels = networks()
    network = Peer(network, corpus) if side == "peer" else network
    optimizer, times = torch.optim.Adam(network.parameters(), fused=True), []
    for _ in range(1 + EPOCHS):
        started = time.perf_counter()
        optimizer.zero_grad()
        cross_entropy(network(corpus), labels).backward()
        optimizer.step()
        times.append(time.perf_counter() - started)
    print(json.dumps(min(times)))


@torch.no_grad()
def compare_outputs():
    ours, corpus, _ = networks()
    expected = Peer(ours, corpus).eval()(corpus)
    print(json.dumps(float((ours.eval()(corpus) - expected).abs().max() / expected.abs().max())))


def main():
    gap, (ours, _, our_memory), (theirs, _, their_memory) = (
        run_python([__file__, side]) for side in ("compare", "ours", "peer")
    )
    at_most("InducT-GAT's largest difference from GATConv", 1e6 * float(gap[0]), 100, "ppm")
    report("InducT-GAT epoch against GATConv", float(ours), float(theirs), 15)
    report("InducT-GAT process memory against GATConv", our_memory, their_memory, 4, "GB")


if __name__ == "__main__":
    if sys.argv[1:] == ["compare"]:
        compare_outputs()
    elif sys.argv[1:]:
        time_epochs(sys.argv[1])
    else:
        main()
