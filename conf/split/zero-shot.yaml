# No labels. The published training texts are unlabelled data, and the published test rows test.
name: k-shot
shots: 0
pool: 1.0
