"""Fine-tunes an encoder on the labels, for preset=best."""
