site_name: Opinery
site_dir: build/site
use_directory_urls: false # so that the pages open from disk, with no server
theme:
  name: readthedocs
  highlightjs: false # it would be loaded from another host
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - Guides:
      - guides/files.md
      - guides/dashboard.md
      - guides/python.md
      - guides/evaluate.md
      - guides/other-languages.md
      - guides/deployment.md
      - security.md
      - guides/operations.md
      - guides/failures.md
      - guides/contributing.md
  - Reference:
      - reference/commands.md
      - reference/events.md
      - reference/columns.md
      - reference/performance.md
      - reference/glossary.md
      - reference/credits.md
  - Explanation:
      - explanation/architecture.md
      - explanation/resources.md
      - explanation/ranking.md
      - explanation/aspects.md
      - explanation/products.md
      - explanation/figures.md
      - explanation/tagger.md
      - explanation/paper-resources.md
      - explanation/photos.md
      - explanation/quality.md
      - explanation/paper-photos.md
