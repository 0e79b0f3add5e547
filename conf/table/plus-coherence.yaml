title: gainer-plus on coherence
seeds: 1
quick: [train.epochs=20, split.folds=3]
columns:
  - {name: CoheSentia, overrides: [dataset=cohesentia], measure: accuracy}
  - {name: CoheSentia's ratings, overrides: [dataset=cohesentia], measure: spearman}
  - {name: WikiText shuffle, overrides: [dataset=wikitext-shuffle], measure: accuracy}
  - {name: WikiText pairs, overrides: [dataset=wikitext-shuffle], measure: pair_ranking}
rows:
  - name: Majority class
    overrides: [model=gainer-plus]
    reads: majority
    columns: [CoheSentia, WikiText shuffle]
  - {name: StructSim, overrides: [model=structsim], role: baseline}
  - {name: gainer-plus, overrides: [model=gainer-plus], role: proposed}
notes:
  - Published figures for the shuffle test count pairs, and large tuned models reach 94 to 98 on
    other corpora (quoted).
  - gainer-plus's scores on CoheSentia are slightly optimistic, since cross-validation on those
    stories chose its content and grade experts among about 20 variants.
