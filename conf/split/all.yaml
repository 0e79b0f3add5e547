# Every labelled row trains. `gainer fit` ends with this.
name: all
