# The encoder's vector for a language model's explanation of each node.
sources: [explanations]
