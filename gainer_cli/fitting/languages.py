"""Gives texts that are not English an encoder that can read them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from gainer_cli.config.catalog import CONF, read_yaml
from gainer_cli.config.schema import EncoderConfig, RunConfig
from gainer_cli.progress import note, warn

MULTILINGUAL = "multilingual"
ENGLISH = ("minilm", "e5", "mpnet", "roberta", "bert", "albert", "distilbert")
TEXTS_SAMPLED, CHARACTERS_READ = 400, 300
# At this confidence, at most 1% of the texts of 15 English sets pass for another language, and
# over 85% of German, Spanish and Chinese ones do.
CONFIDENCE, FOREIGN_SHARE = 0.5, 0.1


def for_the_language(config: RunConfig, texts: Sequence[str], is_named: bool) -> RunConfig:
    """Return the config with the multilingual encoder if need be, unless the user named one."""
    english = {read_yaml(CONF / f"encoder/{name}.yaml")["name"] for name in ENGLISH}
    if not (_reads_with_an_encoder(config) and config.encoder.name in english):
        return config
    sample = [text[:CHARACTERS_READ].lower() for text in texts[:: len(texts) // TEXTS_SAMPLED + 1]]
    found = [_identifier().classify(text) for text in sample if text.strip()]
    foreign = Counter(code for code, sure in found if code != "en" and sure > CONFIDENCE)
    # Some short English texts pass for each of many languages, and seldom two for the same.
    if foreign.total() < FOREIGN_SHARE * len(found) or max(foreign.values(), default=0) < 2:
        return config
    commonest, share = foreign.most_common(1)[0][0], foreign.total() / len(found)
    facts = f"About {share:.0%} of the texts are not English (the commonest is '{commonest}')"
    if is_named:
        warn(f"{facts}, and this encoder knows only English. Use encoder={MULTILINGUAL}.")
        return config
    note(f"{facts}, so the model uses encoder={MULTILINGUAL}.")
    own: dict[str, Any] = {"precision": config.encoder.precision, "pieces": config.encoder.pieces}
    own |= {"max_tokens": config.encoder.max_tokens} if config.encoder.max_tokens else {}
    encoder = EncoderConfig(**read_yaml(CONF / f"encoder/{MULTILINGUAL}.yaml") | own)
    # The larger encoders that preset=best tries know only English too.
    return replace(config, encoder=encoder, tuning=replace(config.tuning, encoders=[]))


def _reads_with_an_encoder(config: RunConfig) -> bool:
    needs = config.model.needs
    of_nodes = config.task == "tag" and "text" in config.features.sources
    of_documents = config.task == "coherence" and config.coherence.features == "encoder"
    return any((needs.encoder, needs.encodings, needs.words, of_nodes, of_documents))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
