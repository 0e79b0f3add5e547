title: Labels that gainer suggest picks, against as many picked at random
seeds: 3
overrides: [model=gainer-plus, split=k-shot]
quick: [split.round_shots=10, split.pool=0.5]
plot: {x_label: Labels over classes, log_x: true}
row_header: Picks
columns:
  - {name: 1 a class, x: 1, overrides: [split.shots=1]}
  - {name: 2 a class, x: 2, overrides: [split.shots=2]}
  - {name: 5 a class, x: 5, overrides: [split.shots=5]}
  - {name: 10 a class, x: 10, overrides: [split.shots=10]}
  - {name: 30 a class, x: 30, overrides: [split.shots=30]}
rows:
  - {name: 'BANKING77, suggested', overrides: [dataset=banking77, split.picks=suggested], columns: [1 a class, 2 a class, 5 a class, 10 a class]}
  - {name: 'BANKING77, random', overrides: [dataset=banking77, split.picks=random]}
  - {name: 'CLINC150, suggested', overrides: [dataset=clinc150, split.picks=suggested], columns: [1 a class, 2 a class, 5 a class, 10 a class]}
  - {name: 'CLINC150, random', overrides: [dataset=clinc150, split.picks=random]}
  - {name: 'TagMyNews, suggested', overrides: [dataset=tagmynews, split.picks=suggested], columns: [1 a class, 2 a class, 5 a class, 10 a class]}
  - {name: 'TagMyNews, random', overrides: [dataset=tagmynews, split.picks=random]}
notes:
  - Each round picks as many rows as there are classes, and reveals their labels. Both kinds of picks
    train the same model, which reads the class names and the unlabelled texts. The suggested picks
    leave out the quarter of random rows that the command adds for the assessment.
