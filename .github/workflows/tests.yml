name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm # Debian, whose browsers and nginx the tests drive
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory '*' # one test installs from this clone
      - run: apt-get update && apt-get install -y chromium firefox-esr nginx npm
      - run: pip install -e ".[test,lint]"
      - run: ruff check . && ruff format --check . && mypy
      - run: pytest -n 2 && pytest -n 2 -m sweep
        env:
          REQUIRE_BROWSER: "1" # the browser tests fail instead of skipping
