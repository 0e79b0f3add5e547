# The encoder's vector for each node's text.
sources: [text]
finetune: false  # first train the encoder on the run's training nodes
finetune_epochs: 4
finetune_lr: 2.0e-5
