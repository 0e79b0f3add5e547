pairs: true
pieces: true
