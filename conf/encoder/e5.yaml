name: intfloat/e5-small-v2
revision: ffb93f3bd4047442299a41ebb6fa998a38507c52
