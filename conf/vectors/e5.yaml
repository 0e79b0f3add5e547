# Each word through e5-small, whatever the run's own encoder is. Join them as vectors=encoder+e5.
name: e5
