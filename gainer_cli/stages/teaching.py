"""What gainer-fast is handed: gainer-plus's answers, and the encoder's vectors of single words."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from tokenizers import Tokenizer

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.config.compose import compose
from gainer_cli.config.schema import RunConfig
from gainer_cli.datasets.class_names import meanings
from gainer_cli.models.base import Items
from gainer_cli.progress import track
from gainer_cli.runtime.encoder import OnnxEncoder
from gainer_cli.runtime.predictor import Predictor
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.stc_text_graph import exported_encoder, vectors_of
from gainer_cli.tasks.task import Task
from gainer_cli.text.encoder import Encoder
from gainer_cli.text.stored import Teaching, WordsToEncode
from gainer_cli.text.word_lists import commonest_words, single_words

TEACHER = "gainer-plus"
MOST_TOKENS, MOST_OTHER_WORDS = 100_000, 30_000
ROWS_AT_ONCE = 50_000


def teaching(
    task: Task,
    train: Callable[[Task], Artifact],
    predictor_of: Callable[[Task, Artifact], Predictor[Items]],
) -> Artifact:
    """Without unlabelled rows no teacher is trained, as it has nothing to add to the labels."""
    teacher = _teacher(task) if task.stored.split.summary["unlabelled"] else None
    run = {"teacher": train(teacher)} if teacher else {}

    def build(draft: Draft) -> None:
        chances = None
        if teacher:
            predictor, rows = predictor_of(teacher, run["teacher"]), task.rows.unlabelled
            blocks = track(np.split(rows, range(ROWS_AT_ONCE, len(rows), ROWS_AT_ONCE)), "Teaching")
            answers = (predictor.answer(teacher.all_items.take(block)) for block in blocks)
            chances = np.vstack([each.chances for each in answers], dtype=np.float32)
        Teaching(meanings(task.dataset), chances).write(draft)

    # The run's folder name is its key, which covers everything that the teacher reads.
    settings = {name: each.path.name for name, each in run.items()}
    inputs = run | {"dataset": task.stored.dataset}
    return task.artifact("build-graph", task.named("teaching"), build, settings, inputs)


def word_parts(task: Task) -> Artifacts:
    """Each word goes through the encoder alone, and only once for all data sets."""
    exported = exported_encoder(task)

    def build(draft: Draft) -> None:
        tokens = single_words(_tokens(exported))[:MOST_TOKENS]
        own = commonest_words([*task.texts(), *meanings(task.dataset)], MOST_OTHER_WORDS)
        WordsToEncode(list(dict.fromkeys([*tokens, *own])), len(tokens)).write(draft)

    inputs = {"encoder": exported, "dataset": task.stored.dataset}
    words = task.artifact("preprocess", task.named("words"), build, inputs=inputs)
    vectors = vectors_of(task, exported, lambda: WordsToEncode.read(words).words, words.digest)
    return {"words": words, "word_encodings": vectors}


def _teacher(task: Task) -> Task:
    """Its split has no validation rows, which the student must meet unseen, as the test rows."""

    def build(draft: Draft) -> Summary:
        split = replace(task.rows, validation=task.rows.validation[:0], test=task.rows.test[:0])
        split.write(draft)
        return split.sizes()

    teacher = type(task)(_teachers_config(task), task.workspace, task.store)
    name, inputs = task.named("teachers-split"), {"split": task.stored.split}
    teacher.stored.split = task.artifact("preprocess", name, build, inputs=inputs)
    return teacher


def _teachers_config(task: Task) -> RunConfig:
    config = task.config
    model = compose([f"model={TEACHER}", "task=stc"], task.workspace).model
    needs = replace(model.needs, encodings=config.model.needs.words)
    settings = model.settings | {"class_names": config.model.settings["class_names"]}
    return replace(config, model=replace(model, needs=needs, settings=settings), refit=False)


def _tokens(exported: Artifact) -> list[str]:
    """In the order of their numbers, which is about that of their frequency."""
    if encoder := OnnxEncoder.read(exported):
        tokenizer = Tokenizer.from_buffer(encoder.tokenizer)
    else:
        tokenizer = Encoder.read(exported, "cpu").network.tokenizer.backend_tokenizer
    return list(tokenizer.decode_batch([[number] for number in range(tokenizer.get_vocab_size())]))
