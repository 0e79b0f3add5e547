# @package _global_
defaults:
  - override /dataset: stc-example
