site_name: skfilm
site_description: scikit-learn estimators for films
theme:
  name: readthedocs

validation:
  omitted_files: warn
  anchors: warn

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            # Types are given in the docstrings' own words.
            docstring_options: {warn_unknown_params: false, warn_missing_types: false}
            show_source: false
            show_bases: false
            show_root_toc_entry: false
            heading_level: 1

nav:
  - index.md
  - Systems:
      - box-office.md
      - slates.md
      - genres.md
      - ratings.md
      - recommending.md
      - pictures.md
      - no-training.md
  - Data:
      - film-table.md
      - reading.md
      - checking.md
      - fetching.md
      - leaks.md
  - Steps:
      - composing.md
      - rebuilding.md
      - text.md
      - sentence-vectors.md
      - graph.md
      - networks.md
      - fine-tuning.md
      - saving.md
  - Evidence:
      - benchmarks/index.md
      - benchmarks/box-office.md
      - benchmarks/slates.md
      - benchmarks/published-box-office.md
      - benchmarks/genres.md
      - benchmarks/ratings.md
      - benchmarks/personal.md
      - benchmarks/top-ten.md
      - benchmarks/pictures.md
      - benchmarks/fine-tuning.md
      - benchmarks/text.md
      - benchmarks/encoders.md
      - benchmarks/graph.md
      - benchmarks/networks.md
      - benchmarks/readers.md
      - benchmarks/searches.md
      - benchmarks/scaling.md
      - published.md
  - Reference:
      - api/skfilm.md
      - api/datasets.md
      - api/model_selection.md
      - api/metrics.md
      - api/inspection.md
      - api/plotting.md
  - architecture.md
