# @package _global_
defaults:
  - override /dataset: coherence-example
