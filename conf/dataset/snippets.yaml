name: snippets
task: stc
about: 10,292 search snippets in 8 topics (Phan et al. 2008)
reader: short_texts:read_split_json
options: 
  names: [education-science, culture-arts-entertainment, business, computers,
          politics-society, sports, health, engineering]
settings:
  split: few-shot
files:
  file:
    url: https://raw.githubusercontent.com/tata1661/SHINE-EMNLP21/6d6cf6ce37152c1835fe1178859b361eaa47d34a/preprocess/snippets_split.json
    sha256: f69efad6f9d7da49334a92c82f00150949048bb06544a906647bfd0948a02477
