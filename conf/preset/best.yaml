about: The most accurate. Fine-tunes an encoder on the labels first, within --time
model: gainer-plus
encoder: minilm
tuning.minutes: 30
