# The classes that a language model ranked first for each node.
sources: [predictions]
