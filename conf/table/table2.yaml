title: "GAINER Table 2: document classification with LLM features"
paper: gainer
tau_grid: [0.05, 0.075, 0.1, 0.125, 0.15]
columns:
  - {name: Cora, overrides: [dataset=cora-tape]}
  - {name: PubMed, overrides: [dataset=pubmed-tape]}
rows:
  - {name: GCN, overrides: [model=gcn], role: baseline, published: 89.35±0.59 94.31±0.43}
  - {name: SAGE, overrides: [model=sage], role: baseline, published: 89.90±1.11 96.18±0.53}
  - {name: GAT, overrides: [model=gat], role: baseline, published: 89.39±1.40 96.04±0.47}
  - {name: SGC, overrides: [model=sgc], role: baseline, published: 89.27±0.82 94.37±0.41}
  - {name: SGR, overrides: [model=sgr], role: proposed, tune: true, published: 89.48±0.54 96.13±0.39}
  - {name: NGR, overrides: [model=ngr], role: proposed, tune: true, published: 89.93±1.02 96.21±0.48}
notes:
  - The paper has three sources of features, which are a fine-tuned language model on the texts,
    another on an LLM's explanations, and the LLM's predictions. TAPE's texts and explanations are
    used only if they are in the data folder. The sources used here are named below.
  - On PubMed the LLM's first choice is right for 93.4% of the nodes, and no model gets far past it.
    That puts every row about 2 to 3.5 points below the paper.
