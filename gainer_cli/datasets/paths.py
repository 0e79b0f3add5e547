"""Reads labels such as `Home > Kitchen > Knives` as paths in a tree."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.spellings import joined_spellings, some_of
from gainer_cli.errors import InputError
from gainer_cli.progress import note
from gainer_cli.runtime.hierarchy import Hierarchy


def with_paths(
    labels: Sequence[str], described: Mapping[str, str], separator: str, exact: bool
) -> Dataset:
    """The classes are the leaves. A path is joined as the labels mostly are, with spaces or not."""
    if not separator:
        raise InputError("--levels takes the separator of a label's levels, such as --levels '>'.")
    between = re.compile(rf"\s*{re.escape(separator.strip() or separator)}\s*")
    names = [*filter(None, labels), *described]
    if not (found := Counter(each for name in names for each in between.findall(name))):
        seen = f"They are {some_of(sorted(set(names)))}" if names else "No row has a label"
        raise InputError(
            f"No label holds '{separator}', which --levels names. {seen}. "
            "Correct it, or leave --levels out."
        )
    joiner = found.most_common(1)[0][0]
    steps = {name: [step for step in between.split(name.strip()) if step] for name in set(names)}
    every = [step for name in names for step in steps[name]]
    spelt = {step: step for step in every} if exact else joined_spellings(every)
    paths = {name: joiner.join(map(spelt.__getitem__, each)) for name, each in steps.items()}
    inner = set(Hierarchy(list(paths.values()), joiner).inner) | {""}
    own = [paths.get(label, "") for label in labels]
    partial = [path if path in inner else "" for path in own]
    if count := sum(map(bool, partial)):
        note(f"{count:,} row(s) are labelled part of the way down, and teach the levels they name.")
    dataset = Dataset.with_names(
        ["" if path in inner else path for path in own],
        {paths[name]: text for name, text in described.items() if paths[name] not in inner},
    )
    return replace(dataset, levels=joiner, partial=partial if count else None)
