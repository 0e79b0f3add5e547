# The SVD of the PMI matrix. Needs no download.
name: svd
size: 200
