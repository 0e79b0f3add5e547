"""What the server counts, in Prometheus' format. No text is part of it."""

from collections import Counter as Tally
from collections.abc import Sequence

from prometheus_client import CollectorRegistry, Counter, Histogram, Info, generate_latest

from gainer_cli.runtime.classifier import Answer

LATENCY_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)


class Metrics:
    def __init__(self) -> None:
        self._registry = own = CollectorRegistry()

        def counter(name: str, about: str, label: str) -> Counter:
            return Counter(f"gainer_{name}", about, [label], registry=own)

        self.requests = counter("requests", "Requests to /predict, by their status.", "status")
        self.reloads = counter("reloads", "Changes of the model's folder.", "outcome")
        self._classes = counter("predictions", "Answers that were given, by class.", "label")
        self._withheld = counter("withheld", "Answers that were withheld, by reason.", "reason")
        self.latency = Histogram(
            "gainer_request_seconds",
            "The time of a request.",
            registry=own,
            buckets=LATENCY_BUCKETS,
        )
        self.model = Info("gainer_model", "The model that answers.", registry=own)

    def count(self, answers: Sequence[Answer]) -> None:
        classes, reasons = Tally[str](), Tally[str]()
        for answer in answers:
            given = answer["predicted"]
            if reason := answer.get("withheld") or (given is None and "empty"):
                reasons[reason] += 1
            else:
                classes.update(map(str, given if isinstance(given, list) else [given]))
        for counter, counts in ((self._classes, classes), (self._withheld, reasons)):
            for name, count in counts.items():
                counter.labels(name).inc(count)

    def as_text(self) -> bytes:
        return generate_latest(self._registry)
