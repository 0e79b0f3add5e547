title: preset=best beside the default model
seeds: 1
quick: [split.label_share=0.1]
columns:
  - {name: SST-2, overrides: [dataset=sst2, split=standard]}
  - {name: MR, overrides: [dataset=mr, split=standard]}
  - {name: TREC, overrides: [dataset=trec, split=standard]}
  - {name: BANKING77, overrides: [dataset=banking77, split=standard]}
  - {name: "BANKING77, 10 shots", overrides: [dataset=banking77, split=published-10-shot]}
rows:
  - {name: Default, overrides: [model=gainer-plus]}
  - {name: "Best, 12 minutes", overrides: [preset=best, tuning.minutes=12], gpu: true, minutes: 22}
notes:
  - The minutes are on the clock and cover the whole run, so the scores depend on the machine and on
    what else it does. Ours had 2 idle cores.
  - The 10-shot split is the published one, without unlabelled texts.
