# DialoGLUE's split of banking77, clinc150 and hwu64. Its validation rows are not used.
name: published-shots
shots: 5
pool: 0.0  # 1 makes the other training texts unlabelled data, which the papers do not have
