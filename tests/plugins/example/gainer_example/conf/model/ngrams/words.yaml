pairs: false
pieces: false
