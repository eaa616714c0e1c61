name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
      - run: cargo build --locked
      - run: cargo test --locked
      - run: cargo test --locked -p trifold --features cli --test cli --test own_command

  checks:
    runs-on: ubuntu-latest
    container: rust:bookworm
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v5
        with:
          node-version: 26
      - run: rustup component add clippy rustfmt
      - run: bash .ci/run
      - run: cargo clippy --locked -p trifold --features pdf -- -D warnings
