name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/caches
      - run: scripts/test

  # The Metal runner is compiled on macOS alone.
  apple:
    runs-on: macos-26
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/caches
      - run: cargo clippy --locked --package airdiff-metal --package airdiff-vulkan --all-targets -- --deny warnings
