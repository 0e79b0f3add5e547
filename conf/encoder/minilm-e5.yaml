# The default of gainer-plus on texts. With enough labels, it keeps only the layers that help.
name: sentence-transformers/all-MiniLM-L6-v2
revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
second: e5  # a file of this folder, or any name that `encoder=` takes
