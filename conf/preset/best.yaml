about: The most accurate. Fine-tunes an encoder on the labels first, within --time
model: gainer-plus
tuning.minutes: 30
