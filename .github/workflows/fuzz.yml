# Runs the fuzz targets with ClusterFuzzLite, which builds them as .clusterfuzzlite says.
name: Fuzz

on:
  pull_request:
  schedule:
    - cron: "47 2 * * *"
  workflow_dispatch:

permissions:
  contents: read
  actions: read

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 150
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: rust
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          language: rust
          github-token: ${{ secrets.GITHUB_TOKEN }}
          mode: ${{ github.event_name == 'pull_request' && 'code-change' || 'batch' }}
          fuzz-seconds: ${{ github.event_name == 'pull_request' && 600 || 3600 }}
