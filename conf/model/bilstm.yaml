defaults: [lstm, _self_]

name: bilstm
about: A two-layer LSTM over a text's words, in both directions

bidirectional: true
