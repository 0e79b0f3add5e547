"""Label Studio's tasks: reading an export as a flat table, and writing tasks that it imports."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any
from xml.sax.saxutils import quoteattr

from gainer_cli.errors import InputError

Task = dict[str, Any]
ANNOTATIONS, TEXT_TAG = "annotations", "document"


def is_task(item: Task) -> bool:
    lists = [item.get(key) for key in (ANNOTATIONS, "predictions")]
    if not (isinstance(item.get("data"), dict) and any(isinstance(each, list) for each in lists)):
        return False
    annotations = item.get(ANNOTATIONS) or []
    return isinstance(annotations, list) and all(
        isinstance(a, dict) and isinstance(a.get("result"), list) for a in annotations
    )


def flattened(task: Task, wanted: Sequence[str], name: str) -> Task:
    """Add a key for each field of `data` and for each question, which holds its answer."""
    answers = _answers(task.get(ANNOTATIONS) or [])
    flat: Task = task | task["data"] | {q: a for q, a in answers.items() if q != "text"}
    for key in (key for key in wanted if key.lower().partition(".")[0] == ANNOTATIONS):
        question = key.partition(".")[2]
        if question and not question[0].isdecimal():
            flat |= {key: answers[question]} if question in answers else {}
        elif len(answers) > 1:
            options = " or ".join(f"--label {question}" for question in answers)
            raise InputError(f"The tasks of {name} answer several questions. Name one: {options}.")
        elif not question or ".value.choices" in key:
            flat[key] = next(iter(answers.values()), None)
    return flat


def _answers(annotations: list[Task]) -> Task:
    """Take the ground truth, or else the commonest answer, and of equally common ones the last."""
    done = [each for each in annotations if not each.get("was_cancelled")]
    votes: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for annotation in reversed([each for each in done if each.get("ground_truth")] or done):
        for result in annotation["result"]:
            if isinstance(result, dict) and (chosen := _chosen(result.get("value"))):
                votes[str(result.get("from_name"))][chosen] += 1
    best = {question: counts.most_common(1)[0][0] for question, counts in votes.items()}
    return {question: list(names) if names[1:] else names[0] for question, names in best.items()}


def _chosen(value: Any) -> tuple[str, ...]:
    if not isinstance(value, dict):
        return ()
    items = value.get("choices", value.get("taxonomy", value.get("rating", [])))
    items = items if isinstance(items, list) else [items]
    names = (" > ".join(map(str, each)) if isinstance(each, list) else str(each) for each in items)
    return tuple(sorted(names))


def predictions(question: str, guess: Sequence[str]) -> list[Task]:
    result = {"from_name": question, "to_name": TEXT_TAG, "type": "choices"}
    choice = result | {"value": {"choices": list(guess)}}
    return [{"model_version": "gainer", "result": [choice]}] if guess else []


def interface(question: str, text_key: str, classes: Sequence[str], several: bool) -> str:
    """Return the labelling interface that shows such tasks."""
    choice = "multiple" if several else "single"
    return "\n".join(
        [
            "<View>",
            f'  <Text name="{TEXT_TAG}" value="${text_key}"/>',
            f'  <Choices name={quoteattr(question)} toName="{TEXT_TAG}" choice="{choice}">',
            *(f"    <Choice value={quoteattr(name)}/>" for name in classes),
            "  </Choices>",
            "</View>",
        ]
    )
