import pytest
import torch
from torch.nn.functional import cosine_similarity

from gainer_cli.config.schema import TextHeadConfig
from gainer_cli.models.hosts.text_head import TextHead

CONFIG = TextHeadConfig(hidden=3, dropout=0, threshold=0.5, max_texts=100)


def similarities(a, b):
    cosines = torch.tensor([[cosine_similarity(u, v, dim=0) for v in b] for u in a])
    return torch.where(cosines > 0.5, cosines, 0)


@torch.no_grad()
def test_training_and_the_inductive_step_follow_the_equations():
    torch.manual_seed(0)
    head, labelled, new = TextHead(5, 2, 8, CONFIG), torch.randn(8, 5), torch.randn(4, 5)
    d, new_d = head.project(labelled), head.project(new)
    s = similarities(d, d)
    assert 8 < s.count_nonzero() < 64
    s /= s.sum(1, keepdim=True)
    g = s @ s @ head.transform(d)
    torch.testing.assert_close(head(labelled), head.classify(g))

    head.eval().store_labelled(labelled)
    for text, own, links in zip(new, new_d, similarities(new_d, d), strict=True):
        expected = head.classify((links @ g + head.transform(own)) / (1 + links.sum()))
        torch.testing.assert_close(head(text[None])[0], expected)


@pytest.mark.parametrize("training", [True, False])
def test_without_linked_texts_each_text_stands_alone(training):
    head, x = TextHead(5, 2, 0, CONFIG).train(training), torch.randn(4, 5)
    torch.testing.assert_close(head(x), head.classify(head.transform(head.project(x))))


def test_an_empty_text_gives_finite_gradients():
    head = TextHead(5, 2, 3, CONFIG)
    head(torch.cat([torch.zeros(1, 5), torch.randn(2, 5)])).sum().backward()
    assert all(parameter.grad.isfinite().all() for parameter in head.parameters())
