name: smoothed-logreg
about: "Our own: logistic regression on smoothed features, for a language model's labels of nodes"
runs:
  tag: {source: "nodes.smoothed_logreg:SmoothedLogReg", graph: node, transductive: true}

hops: 10
c: 0.3
