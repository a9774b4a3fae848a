name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    env:
      # A repository variable that you set: the course's git URL. See README.md.
      COURSE_URL: ${{ vars.COURSE_URL }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - name: Install
        run: pip install "git+${COURSE_URL:?Set this repository variable. See README.md.}" -r requirements.txt
      - run: mypy
      - run: pytest
      - name: Keep the course's model between runs
        uses: actions/cache@v6
        with:
          path: ~/.cache/toolcourse
          key: toolcourse-${{ vars.COURSE_URL }}
      - run: toolcourse eval shop_assistant/shop.py evaluation/requests.csv --system @shop_assistant/system_prompt.txt --min-accuracy 0.8
