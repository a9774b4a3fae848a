name: Test and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      # The runner has Chrome, Firefox and geckodriver already.
      - name: Install WebKitGTK
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends webkit2gtk-driver xvfb
      - run: bash .ci/run

  # These have not been run yet, so publishing does not wait for them.
  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: python run.py setup
      - name: Download the model, unless the hub refuses (exit code 3)
        run: python run.py download || [ $? = 3 ]
      - run: python run.py test

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - id: pages
        uses: actions/configure-pages@v6
      - run: python3 run.py build site
        env:
          SITE_URL: ${{ steps.pages.outputs.base_url }}/
      - name: Refuse a site whose cells cannot run
        run: ls site/assets/runtime-*/pyodide.asm.wasm
      - name: Refuse a site with no model
        run: ls site/assets/model/*.bin
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v5
