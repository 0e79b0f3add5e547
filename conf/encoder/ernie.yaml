name: nghuyong/ernie-2.0-base-en
pooling: first
