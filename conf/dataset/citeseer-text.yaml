name: citeseer-text
task: tag
about: 3,186 CiteSeer papers with their titles and abstracts (Sen et al. 2008)
reader: text_graphs:read_citeseer
settings:
  split: random
  text.cleaning: words
files:
  texts:
    url: https://raw.githubusercontent.com/XiaoxinHe/TAPE/331e61664be928847af439b27de661eb8f182205/dataset/CiteSeer-Orig/citeseer_texts.txt
    sha256: 9070723640766aaa09875ce72397a4325feecac968ed9fb44152820b651f1f17
  cites:
    url: https://raw.githubusercontent.com/XiaoxinHe/TAPE/331e61664be928847af439b27de661eb8f182205/dataset/CiteSeer-Orig/citeseer.cites
    sha256: cd9730630eaaa745058c2cd2cce6b9afb79ca71278a479aebec55f4cf5eb7f30
