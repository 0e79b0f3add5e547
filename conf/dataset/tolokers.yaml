name: tolokers
task: tag
about: 11,758 crowd workers linked by shared tasks, 22% of them banned (Platonov et al. 2023)
reader: heterophilous:read_heterophilous
settings:
  split: standard
  measure: roc_auc
files:
  file:
    url: https://raw.githubusercontent.com/yandex-research/heterophilous-graphs/a431395582e929d88271309716bea4fe24ce6318/data/tolokers.npz
    sha256: dacf3ac94cec53d03cd2adb5255c08b33dee1656c33ca8164a464bd9450a1667
