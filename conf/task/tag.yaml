# @package _global_
defaults:
  - override /dataset: tag-example
