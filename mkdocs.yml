site_name: Tool Calling, Hands On
site_description: A course on how language models choose and call tools. It needs no key, and runs in the page.
# Pages link to each other relatively. Only the 404 page and the sitemap need the real address.
site_url: !ENV [SITE_URL, ""]

nav:
  - Home: index.md
  - Part 1. Give a model tools:
      - notebooks/01-from-chat-to-agent.ipynb
      - notebooks/02-tools-that-route.ipynb
      - notebooks/03-guard-tool-calls.ipynb
      - notebooks/04-errors-a-model-can-use.ipynb
  - Part 2. How a tool gets chosen:
      - notebooks/05-from-mcp-tools-to-model-tools.ipynb
      - notebooks/06-a-stand-in-model.ipynb
      - notebooks/07-check-what-it-chose.ipynb
      - notebooks/08-tool-choice.ipynb
      - notebooks/09-too-many-tools.ipynb
  - Part 3. Into production:
      - notebooks/10-parallel-calls-and-timeouts.ipynb
      - notebooks/11-untrusted-results.ipynb
      - notebooks/12-long-conversations.ipynb
      - notebooks/13-real-models.ipynb
      - notebooks/14-your-own-tools.ipynb
  - Part 4. Ship it:
      - notebooks/15-typed-answers.ipynb
      - notebooks/16-stream-every-action.ipynb
      - notebooks/17-pause-for-a-person.ipynb
      - notebooks/18-what-it-costs.ipynb
      - notebooks/19-tools-from-code.ipynb
      - notebooks/20-test-the-whole-task.ipynb
      - notebooks/21-ship-it.ipynb
  - Practice:
      - workbench.md
      - review.md
      - exam.md
      - progress.md
  - Reference:
      - reference/cheat-sheet.md
      - reference/glossary.md
      - reference/tool-system.md
      - reference/read-the-library.md
      - reference/shipping.md
      - reference/starter.md
      - reference/formats.md
      - reference/models.md
      - reference/mcp.md
      - reference/eval.md
      - reference/tasks.md
      - reference/api.md
  - The course:
      - setup.md
      - reference/ask.md
      - authoring.md
      - measurements.md
      - licences.md

# The theme's search for languages other than English, which this site never loads.
exclude_docs: /assets/javascripts/lunr/

theme:
  name: material
  font: false
  favicon: icon.svg
  logo: icon.svg
  features: [navigation.sections, navigation.footer, content.code.copy]
  palette:
    - scheme: default
      primary: custom
      toggle: { icon: material/weather-night, name: Switch to dark }
    - scheme: slate
      primary: custom
      toggle: { icon: material/weather-sunny, name: Switch to light }

extra:
  generator: false

plugins:
  - toolcourse
  - mkdocs-jupyter:
      include: ["*.ipynb"]
      ignore: ["*.md"]
      include_source: true
      # Its cache does not know of this course's template.
      cache: false
      # No lesson has formulas, and any other version adds a script to every page.
      mathjax_version: 2
  - search:
      # Split words at punctuation, but keep `tools/list` and `tool_choice` whole.
      separator: '(?:&\w+;|[^\w/\u00c0-\u024f])+'
  - mkdocstrings:
      enable_inventory: false
      handlers:
        python:
          options:
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            heading_level: 3
            merge_init_into_class: true
            docstring_section_style: list
            filters: ["!^_"]

markdown_extensions:
  - attr_list
  - def_list
  - md_in_html
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 3 }

validation:
  anchors: warn
  omitted_files: warn

watch: [notebooks]
