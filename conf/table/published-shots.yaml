title: gainer-plus on the published few-shot splits of three intent sets
seeds: 1
columns:
  - {name: BANKING77, overrides: [dataset=banking77]}
  - {name: CLINC150, overrides: [dataset=clinc150]}
  - {name: HWU64, overrides: [dataset=hwu64]}
row_header: Training data
rows:
  - {name: 5 shots, overrides: [model=gainer-plus, split=published-5-shot]}
  - {name: 5 shots and unlabelled texts, overrides: [model=gainer-plus, split=published-5-shot, split.pool=1]}
  - {name: 10 shots, overrides: [model=gainer-plus, split=published-10-shot]}
  - {name: 10 shots and unlabelled texts, overrides: [model=gainer-plus, split=published-10-shot, split.pool=1]}
notes:
  - The splits are DialoGLUE's, without their validation rows, and nothing is drawn at random. The
    unlabelled texts are the rest of the training set. Only the rows without them compare with
    published figures, and ours also read the class names.
