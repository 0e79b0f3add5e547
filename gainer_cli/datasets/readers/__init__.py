"""One function for each layout of files. A data set's config names its reader."""
