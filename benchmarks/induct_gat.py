"""InducT-GAT against the same network on the GATConv of PyTorch Geometric and of DGL, on MR."""

import json
import os
import sys
from importlib.util import find_spec

import torch
from harness import at_most, best_seconds, report, run_gainer, run_python
from layouts import as_tensor
from torch.nn.functional import cross_entropy, dropout, relu

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.models import registry
from gainer_cli.pipeline import open_task
from gainer_cli.stages.train import setup_of

# GATConv has no place for edge weights in its scores.
SETTINGS = "dataset=mr split=standard model=induct-gat edge_weights=ignored"
EPOCHS = 3
# Each one's name, and the ratios of time and of memory to reach.
PEERS = {
    "geometric-index": ("PyTorch Geometric's GATConv on an edge list", 15, 4),
    "geometric-csr": ("PyTorch Geometric's GATConv on CSR edges", 15, 4),
    "dgl": ("DGL's GATConv", 1, 1),
}


class Peer(torch.nn.Module):
    """Starts from our weights. It is given X W1 from a CSR product, so it never holds dense
    one-hot features, and its second layer gets only the edges that end at a text."""

    def __init__(self, ours, corpus, side):
        super().__init__()
        library, _, layout = side.partition("-")
        heads, layer = ours.heads, {"geometric": GeometricLayer, "dgl": DGLLayer}[library]
        self.rate = heads[0].dropout.rate
        self.features = as_tensor(corpus.text_features.to_scipy(), "csr")
        self.table = torch.nn.Parameter(torch.cat([head.first.weight.data for head in heads], 1))
        self.weight = torch.nn.Parameter(torch.cat([head.second.weight.data for head in heads]))
        self.first = layer(corpus.edges.to_scipy(), [head.attend for head in heads], layout)
        self.second = layer(corpus.text_rows.to_scipy(), [ours.output], layout)

    def forward(self, _corpus):
        xw = dropout(torch.cat([self.features @ self.table, self.table]), self.rate, self.training)
        return self.second(dropout(relu(self.first(xw)), self.rate, self.training) @ self.weight)


def score_weights(heads):
    """Those for targets and those for sources, each as [1, heads, width]."""
    weights = torch.stack([head.score.weight.data for head in heads])[None]
    return weights[..., 0].clone(), weights[..., 1].clone()


class GeometricLayer(torch.nn.Module):
    def __init__(self, edges, heads, layout):
        from torch_geometric.nn import GATConv

        super().__init__()
        self.edges, self.targets = as_tensor(edges, layout), edges.shape[0]
        self.conv = GATConv(1, len(heads[0].bias), len(heads), add_self_loops=False)
        self.conv.lin = torch.nn.Identity()
        self.conv.att_dst.data, self.conv.att_src.data = score_weights(heads)

    def forward(self, x):
        return self.conv((x, x[: self.targets]), self.edges)


class DGLLayer(torch.nn.Module):
    def __init__(self, edges, heads, _layout):
        os.environ["DGLBACKEND"] = "pytorch"
        import dgl

        super().__init__()
        self.block = dgl.create_block(tuple(as_tensor(edges, "index").int()), *edges.shape[::-1])
        self.conv = dgl.nn.GATConv(1, len(heads[0].bias), len(heads))
        self.conv.fc = torch.nn.Identity()
        self.conv.attn_r.data, self.conv.attn_l.data = score_weights(heads)

    def forward(self, x):
        return self.conv(self.block, x).flatten(1)


def networks():
    workspace = Workspace()
    task = open_task(compose(SETTINGS.split(), workspace), workspace)
    model = registry.create(setup_of(task))
    torch.manual_seed(0)
    labels = torch.from_numpy(task.dataset.labels[task.rows.train])
    return model.build(), model.corpus, labels


def measure(side):
    """The least seconds for an epoch, and the largest difference from our output."""
    network, corpus, labels = networks()
    with torch.no_grad():
        expected = network.eval()(corpus)
        network = network if side == "ours" else Peer(network, corpus, side)
        gap = (network.eval()(corpus) - expected).abs().max() / expected.abs().max()
    optimizer = torch.optim.Adam(network.train().parameters(), fused=True)

    def epoch():
        optimizer.zero_grad()
        cross_entropy(network(corpus), labels).backward()
        optimizer.step()

    print(json.dumps([best_seconds(epoch, EPOCHS), float(gap)]))


def main():
    run_gainer("build-graph", *SETTINGS.split())
    figures = {}
    for side in ("ours", *PEERS):
        if side != "dgl" or find_spec("dgl"):
            output, _, memory = run_python([__file__, side])
            figures[side] = (*json.loads(output), memory)
    seconds, _, memory = figures.pop("ours")
    for side, (their_seconds, gap, their_memory) in figures.items():
        name, speed_target, memory_target = PEERS[side]
        at_most(f"InducT-GAT's largest difference from {name}", 1e6 * gap, 100, "ppm")
        report(f"InducT-GAT epoch against {name}", seconds, their_seconds, speed_target)
        report(
            f"InducT-GAT process memory against {name}", memory, their_memory, memory_target, "GB"
        )


if __name__ == "__main__":
    measure(sys.argv[1]) if sys.argv[1:] else main()
