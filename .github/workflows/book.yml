# Runs the tests, builds the book at the papers' full protocols, checks it against the recorded
# run, and only then deploys it to GitHub Pages.
# In the repository's settings, set Pages to deploy from GitHub Actions.
name: Book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: true

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    env:
      CO2LIB_CACHE: ${{ github.workspace }}/_build/cache
      PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: actions/cache@v6
        with:
          path: _build/cache
          key: book-${{ hashFiles('co2lib/**', 'notebooks/**', 'book/profiles/**', 'constraints.txt') }}
      - run: make test
      - run: make book PROFILE=paper
      - run: .venv/bin/co2lib verify
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
