defaults: [ernie, _self_]

name: ernie-optimized
about: ERNIE 2.0 with a linear head, with Karl and Scherp's tuned settings

tuned:
  stc: {train.lr: 2.5e-5, train.batch_size: 128, train.epochs: 10}
