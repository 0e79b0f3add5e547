"""Builds the fine-tuned encoder that some models start from.

The fine-tuning is a run of `model=transformer`, so they share it with that model and each other.
"""

from dataclasses import replace

from gainer_cli.artifacts.store import Draft
from gainer_cli.config.compose import compose
from gainer_cli.config.precedence import OWN_DATASET, OwnData
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.models.base import Setup
from gainer_cli.models.parts import Parts
from gainer_cli.stages.train import train
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.task import Task
from gainer_cli.text.stored import TextStates, TunedHead


def tuned_encoder_parts(task: Task) -> Artifacts:
    tuning = task.with_config(fine_tuning_config(task.config, task.workspace))
    run = {"tuned_encoder": train(tuning)} if task.config.features.finetune else {}

    def build(draft: Draft) -> None:
        import torch

        from gainer_cli.models.texts.transformer import FineTunedEncoder

        setup = Setup(tuning.config, task.stored.classes, Parts(encoder=task.text.encoder))
        model, texts, head = FineTunedEncoder(setup, dropout=0.0), task.texts(), None
        if tuned := Parts(run).tuned_encoder():
            model.load(tuned)
            head = TunedHead(*(p.detach().cpu().numpy() for p in model.network.head.parameters()))
        encodings = torch.from_numpy(model.encoder.encode(texts))
        states = torch.layer_norm(encodings, encodings.shape[1:]).numpy()
        TextStates(texts, states, head).write(draft)

    inputs = run | {"dataset": task.stored.dataset, "encoder": task.text.encoder}
    states = task.artifact("build-graph", task.named("text-states"), build, inputs=inputs)
    return run | {"encoder": task.text.encoder, "text_states": states}


def fine_tuning_config(config: RunConfig, workspace: Workspace) -> RunConfig:
    """Return the run's data, split, encoder and seed, with `model=transformer` and its training."""
    chosen = [f"dataset={config.dataset.name}", f"split={config.split.name}"]
    own: OwnData = "texts" if config.dataset.name == OWN_DATASET else None
    plain = compose(["model=transformer", "task=stc", *chosen], workspace, own=own)
    epochs, lr = config.features.finetune_epochs, config.features.finetune_lr
    train = replace(plain.train, epochs=epochs, lr=lr)
    return replace(config, model=plain.model, train=train, refit=False)
