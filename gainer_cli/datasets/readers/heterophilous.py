"""The graphs of Pei et al. 2020, as packaged with ten splits by Platonov et al. 2023."""

from pathlib import Path

import numpy as np
from scipy import sparse

from gainer_cli.datasets.dataset import TEST, TRAIN, UNUSED, VALIDATION, Dataset


def read_heterophilous(file: Path) -> Dataset:
    with np.load(file, allow_pickle=False) as arrays:
        labels = arrays["node_labels"].astype(np.int64)
        masks = [arrays[f"{part}_masks"].astype(bool) for part in ("train", "val", "test")]
        features = arrays["node_features"].astype(np.float32, copy=False)
        mostly_zero = np.count_nonzero(features) < features.size / 2
        return Dataset(
            labels,
            [str(label) for label in range(labels.max() + 1)],
            published=np.select(masks, [TRAIN, VALIDATION, TEST], UNUSED).astype(np.int8),
            edges=arrays["edges"].astype(np.int64),
            features=sparse.csr_array(features) if mostly_zero else features,
        )
