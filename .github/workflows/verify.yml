name: Verify the board

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          path: proposed
      # The base branch's scorer and tasks judge a pull request, so it can't bring its own.
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha || github.sha }}
          path: trusted
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/paraphrase-harness/data
          key: data-${{ hashFiles('trusted/tasks/*.yaml') }}
      - run: pip install torch --index-url https://download.pytorch.org/whl/cpu
      - run: pip install "./trusted[spacy]" && python -m spacy download en_core_web_sm-3.8.0 --direct
      - run: harness verify --strict --board proposed/submissions

  ranks:
    if: github.event_name == 'push'
    needs: verify
    runs-on: ubuntu-latest
    concurrency: ranks
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          ref: main
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install torch --index-url https://download.pytorch.org/whl/cpu
      - run: pip install ".[spacy]" && python -m spacy download en_core_web_sm-3.8.0 --direct
      - run: harness verify --strict --write-ranks
      - name: Commit the ranks if they changed
        run: |
          git diff --quiet submissions/ranks.json && exit 0
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git commit submissions/ranks.json --message "Regenerate the ranks"
          git push
