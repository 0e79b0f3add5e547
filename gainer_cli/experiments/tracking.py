"""Sends finished runs to MLflow: their settings, learning curves and scores, and no text."""

import csv
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from gainer_cli.artifacts.store import Artifact
from gainer_cli.errors import GainerError, InputError
from gainer_cli.experiments.run_settings import settings_of
from gainer_cli.pipeline import Result
from gainer_cli.progress import note

EXPERIMENT, KEY = "gainer", "gainer_run"


class Tracker:
    """Connects at once, so that a wrong address costs no run."""

    def __init__(self, uri: str) -> None:
        if not find_spec("mlflow"):
            raise InputError("--track needs one more package. Run `pip install mlflow-skinny`.")
        os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
        os.environ.setdefault("MLFLOW_ALLOW_FILE_STORE", "true")
        os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
        from mlflow import MlflowClient

        with _explained():
            self._client = MlflowClient(uri)
            found = self._client.get_experiment_by_name(EXPERIMENT)
            self._id = found.experiment_id if found else self._client.create_experiment(EXPERIMENT)

    def send(self, results: Iterable[Result]) -> None:
        """A run that is sent again updates its earlier record."""
        folds = [fold for result in results for fold in result.get("folds", [result])]
        with _explained():
            for fold in folds:
                self._send(fold, Artifact(Path(fold.get("run", fold["path"]))))
        note(f"Sent {len(folds):,} run(s) to MLflow's experiment '{EXPERIMENT}'.")

    def _send(self, result: Result, run: Artifact) -> None:
        from mlflow.entities import Metric, Param

        client, name, now = self._client, run.path.name, int(1000 * time.time())
        parts = [part for part in ("validation", "test") if part in result]
        metrics = [Metric(f"{p}/{k}", v, now, 0) for p in parts for k, v in result[p].items()]
        earlier = client.search_runs([self._id], f"tags.{KEY} = '{name}'")
        record = (
            earlier[0] if earlier else client.create_run(self._id, tags={KEY: name}, run_name=name)
        )
        metrics = [each for each in metrics if each.key not in record.data.metrics]
        if not record.data.params:
            with run.file("curve.csv").open(newline="") as file:
                metrics += [
                    Metric(f"curve/{key}", float(value), now, int(point["epoch"]))
                    for point in csv.DictReader(file)
                    for key, value in point.items()
                    if value and key != "epoch"
                ]
        settings = [Param(key, str(value)) for key, value in settings_of(run).items()]
        client.log_batch(record.info.run_id, metrics, [] if record.data.params else settings)
        client.set_terminated(record.info.run_id)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except GainerError:
        raise
    except Exception as error:  # MLflow's stores share no base for their errors
        cause = str(error).partition("\n")[0][:300]
        raise InputError(
            f"MLflow cannot be used at the address of --track ({cause}). Name a server, a folder, "
            "or a database such as sqlite:///mlflow.db. Finished runs stay cached."
        ) from None
