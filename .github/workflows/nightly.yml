# Spreads scripts/nightly over a matrix. The fuzz targets run in fuzz.yml, and diff/tests/night rehearses these jobs.
# GitHub's Macs have a virtual GPU. For a real one, put the label of a self-hosted Mac in the variable APPLE_RUNNER.
name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: nightly

env:
  NIGHTLY_DIR: ${{ github.workspace }}/target/nightly

jobs:
  # Every job takes its seed from one date, whenever it starts.
  begin:
    runs-on: ubuntu-24.04
    outputs:
      date: ${{ steps.date.outputs.date }}
    steps:
      - id: date
        run: echo "date=$(date -u +%Y%m%d)" >>"$GITHUB_OUTPUT"
      - uses: actions/checkout@v4
      - name: Fetch the nights before
        uses: actions/cache/restore@v4
        with:
          path: ${{ env.NIGHTLY_DIR }}/*/runs
          key: nights-${{ github.run_id }}
          restore-keys: nights-
      - run: scripts/nightly carry
        env:
          NIGHTLY_DATE: ${{ steps.date.outputs.date }}
      - uses: actions/upload-artifact@v4
        with:
          name: replay
          path: ${{ env.NIGHTLY_DIR }}/${{ steps.date.outputs.date }}/replay
          if-no-files-found: ignore

  goldens:
    needs: begin
    runs-on: ${{ vars.APPLE_RUNNER || 'macos-26' }}
    timeout-minutes: 90
    env:
      NIGHTLY_DATE: ${{ needs.begin.outputs.date }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/caches
      - run: scripts/nightly doctor record
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: goldens
          path: ${{ env.NIGHTLY_DIR }}/${{ env.NIGHTLY_DATE }}/goldens

  sweep:
    needs: [begin, goldens]
    # Without goldens the other sweeps still run, and the one that needs them fails.
    if: ${{ !cancelled() }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: Linux, shard: 1, of: 6 }
          - { os: Linux, shard: 2, of: 6 }
          - { os: Linux, shard: 3, of: 6 }
          - { os: Linux, shard: 4, of: 6 }
          - { os: Linux, shard: 5, of: 6 }
          - { os: Linux, shard: 6, of: 6 }
          - { os: macOS, shard: 1, of: 2 }
          - { os: macOS, shard: 2, of: 2 }
    runs-on: ${{ matrix.os == 'Linux' && 'ubuntu-24.04' || vars.APPLE_RUNNER || 'macos-26' }}
    timeout-minutes: 360
    env:
      NIGHTLY_DATE: ${{ needs.begin.outputs.date }}
      NIGHTLY_SHARD: ${{ matrix.shard }}/${{ matrix.of }}
      NIGHTLY_NEEDS_GOLDENS: "true"
      # All the sweeps and their triage must fit in the six hours that a job has.
      NIGHTLY_SECONDS: 2700
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/caches
        with:
          name: ${{ runner.os }}-${{ matrix.shard }}
      - uses: actions/download-artifact@v4
        continue-on-error: true
        with:
          name: goldens
          path: ${{ env.NIGHTLY_DIR }}/${{ env.NIGHTLY_DATE }}/goldens
      # There is none after a night without generated findings.
      - uses: actions/download-artifact@v4
        continue-on-error: true
        with:
          name: replay
          path: ${{ env.NIGHTLY_DIR }}/${{ env.NIGHTLY_DATE }}/replay
      - run: scripts/nightly doctor sweep
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: ~/.cache/airdiff/launches
          key: launches-${{ runner.os }}-${{ matrix.shard }}-${{ github.run_id }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: runs-${{ runner.os }}-${{ matrix.shard }}
          path: ${{ env.NIGHTLY_DIR }}/${{ env.NIGHTLY_DATE }}/runs
      - if: ${{ !cancelled() && matrix.shard == 1 }}
        run: scripts/nightly doctor cube
      - if: ${{ !cancelled() && matrix.shard == 1 }}
        uses: actions/upload-artifact@v4
        with:
          name: cube-${{ runner.os }}
          path: ${{ env.NIGHTLY_DIR }}/${{ env.NIGHTLY_DATE }}/cube-*

  report:
    needs: [begin, sweep]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      NIGHTLY_DATE: ${{ needs.begin.outputs.date }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/caches
      - name: Fetch the nights before
        uses: actions/cache/restore@v4
        with:
          path: ${{ env.NIGHTLY_DIR }}/*/runs
          key: nights-${{ github.run_id }}
          restore-keys: nights-
      - name: Make room for tonight
        run: rm -rf "${NIGHTLY_DIR:?}/$NIGHTLY_DATE"
      - uses: actions/download-artifact@v4
        with:
          pattern: runs-*
          merge-multiple: true
          path: ${{ env.NIGHTLY_DIR }}/${{ env.NIGHTLY_DATE }}/runs
      - run: scripts/nightly report
      - if: ${{ !cancelled() }}
        name: Summarise, and keep only the last seven nights
        run: |
          find "$NIGHTLY_DIR" -mindepth 1 -maxdepth 1 | sort | head -n -7 | xargs -r -d '\n' rm -rf
          cat "$NIGHTLY_DIR/$NIGHTLY_DATE/site/summary.md" >>"$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: ${{ env.NIGHTLY_DIR }}/*/runs
          key: nights-${{ github.run_id }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-pages-artifact@v3
        with:
          path: ${{ env.NIGHTLY_DIR }}/${{ env.NIGHTLY_DATE }}/site

  publish:
    needs: report
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
