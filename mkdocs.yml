site_name: gainer
site_description: Classify short texts and documents with graphs.
theme: {name: readthedocs, highlightjs: false, navigation_depth: 2}
plugins: [search]
exclude_docs: "*.py"
validation:
  nav: {omitted_files: warn}
  links: {anchors: warn, unrecognized_links: warn}

nav:
  - index.md
  - install.md
  - Tutorials: [tutorial-classifier.md, tutorial-table.md]
  - Guides:
      - few-labels.md
      - your-own-data.md
      - tags-and-columns.md
      - hierarchies.md
      - graphs.md
      - choosing.md
      - presets.md
      - trust.md
      - traffic.md
      - deploying.md
      - python.md
      - reproducing.md
      - experiments.md
      - extending.md
  - Reference:
      - commands.md
      - settings.md
      - configuration.md
      - files.md
      - details.md
      - experiment-details.md
      - glossary.md
      - architecture.md
  - Methods: [methods.md, attributed-graphs.md, coherence.md, text-baselines.md]
  - Results:
      - results.md
      - results/gainer.md
      - results/induct-gat.md
      - results/own.md
      - radius.md
      - performance.md
