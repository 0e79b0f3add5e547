"""Builds what gainer-fast learns from: gainer-plus's answers, and the vectors of single words."""

from dataclasses import replace

import numpy as np
from tokenizers import Tokenizer

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.config.compose import compose
from gainer_cli.config.schema import RunConfig
from gainer_cli.datasets.meanings import meanings
from gainer_cli.progress import track
from gainer_cli.runtime.encoder import OnnxEncoder
from gainer_cli.stages.train import loaded_model, predictor_of, train
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.stc_representation import exported_encoder, vectors_of
from gainer_cli.tasks.task import Task
from gainer_cli.text.encoder import Encoder
from gainer_cli.text.stored import Teaching, WordsToEncode
from gainer_cli.text.word_lists import commonest_words, single_words

TEACHER = "gainer-plus"
# These bound the time that encoding the words takes. An English encoder has about 30,000 tokens.
MOST_TOKENS, MOST_OTHER_WORDS = 100_000, 30_000
ROWS_AT_ONCE = 50_000  # bounds the memory of the teacher's n-grams


def teaching(task: Task) -> Artifact:
    """Return the teacher's answers for the unlabelled rows. With no such row, none is trained."""
    teacher = _teacher(task) if task.stored.split.summary["unlabelled"] else None
    run = {"teacher": train(teacher)} if teacher else {}

    def build(draft: Draft) -> None:
        probabilities = None
        if teacher:
            model, rows = loaded_model(teacher, run["teacher"]), task.rows.unlabelled
            predictor = predictor_of(teacher, model, run["teacher"])
            blocks = track(np.split(rows, range(ROWS_AT_ONCE, len(rows), ROWS_AT_ONCE)), "Teaching")
            answers = (predictor.answer(teacher.all_items.take(block)) for block in blocks)
            probabilities = np.vstack([each.probabilities for each in answers], dtype=np.float32)
        Teaching(meanings(task.dataset), probabilities).write(draft)

    # The run's folder name is its key, which covers everything that the teacher reads.
    settings = {name: each.path.name for name, each in run.items()}
    inputs = run | {"dataset": task.stored.dataset}
    return task.artifact("build-graph", task.named("teaching"), build, settings, inputs)


def word_parts(task: Task) -> Artifacts:
    """Return the words and their vectors. Each is encoded alone, and once for all data sets."""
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
    """Return the teacher's task, without validation rows: the student must meet them unseen."""

    def build(draft: Draft) -> Summary:
        split = replace(task.rows, validation=task.rows.validation[:0], test=task.rows.test[:0])
        split.write(draft)
        return split.sizes()

    teacher = task.with_config(_teachers_config(task))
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
    """Return the encoder's tokens by their numbers, which is about the order of frequency."""
    if encoder := OnnxEncoder.read(exported):
        tokenizer = Tokenizer.from_buffer(encoder.tokenizer)
    else:
        tokenizer = Encoder.read(exported, "cpu").network.tokenizer.backend_tokenizer
    return list(tokenizer.decode_batch([[number] for number in range(tokenizer.get_vocab_size())]))
