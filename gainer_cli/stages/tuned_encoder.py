"""For models that start from a fine-tuned encoder. The fine-tuning is a run of
`model=transformer`, so they share it with that model and with each other."""

from collections.abc import Callable
from dataclasses import replace

from gainer_cli.artifacts.store import Artifact, Draft
from gainer_cli.config.compose import compose
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.models.base import Setup
from gainer_cli.tasks.task import Parts, Task


def tuned_encoder_parts(task: Task, train: Callable[[Task], Artifact]) -> Parts:
    """`text_states` holds every text's encoding after a layer norm, and the trained head."""
    tuning = type(task)(fine_tuning_config(task.config, task.workspace), task.workspace, task.store)
    run = {"tuned_encoder": train(tuning)} if task.config.features.finetune else {}

    def build(draft: Draft) -> None:
        import torch

        from gainer_cli.models.texts.transformer import FineTunedEncoder

        setup = Setup(tuning.config, task.dataset.summary["classes"], {"encoder": task.encoder})
        model, texts = FineTunedEncoder(setup, dropout=0.0), task.texts()
        if run:
            model.load(run["tuned_encoder"].child("model"))
            for name, weight in model.network.head.named_parameters():
                draft.child("head").put(name.rpartition(".")[2], weight.detach().cpu().numpy())
        encodings = torch.from_numpy(model.encoder.encode(texts))
        draft.put("states", torch.layer_norm(encodings, encodings.shape[1:]).numpy())
        draft.put("texts", texts)

    inputs = run | {"dataset": task.dataset, "encoder": task.encoder}
    states = task.artifact("build-graph", task.named("text-states"), build, inputs=inputs)
    return run | {"encoder": task.encoder, "text_states": states}


def fine_tuning_config(config: RunConfig, workspace: Workspace) -> RunConfig:
    """The run's data, split, encoder and seed, with `model=transformer` and its training."""
    chosen = [f"dataset={config.dataset.name}", f"split={config.split.name}"]
    plain = compose(["model=transformer", "task=stc", *chosen], workspace)
    epochs, lr = config.features.finetune_epochs, config.features.finetune_lr
    train = replace(plain.train, epochs=epochs, lr=lr)
    return replace(config, model=plain.model, train=train, refit=False)
