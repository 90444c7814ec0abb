# Spreads scripts/nightly over a matrix. The fuzz targets run in fuzz.yml.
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
  date:
    runs-on: ubuntu-24.04
    outputs:
      date: ${{ steps.date.outputs.date }}
    steps:
      - id: date
        run: echo "date=$(date -u +%Y%m%d)" >>"$GITHUB_OUTPUT"

  goldens:
    needs: date
    runs-on: macos-15
    timeout-minutes: 90
    env:
      NIGHTLY_DATE: ${{ needs.date.outputs.date }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/caches
      - run: scripts/nightly record
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: goldens
          path: ${{ env.NIGHTLY_DIR }}/${{ env.NIGHTLY_DATE }}/goldens

  sweep:
    needs: [date, goldens]
    # Without goldens the other sweeps still run, and the one that needs them fails.
    if: ${{ !cancelled() }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, shard: 1, of: 6 }
          - { os: ubuntu-24.04, shard: 2, of: 6 }
          - { os: ubuntu-24.04, shard: 3, of: 6 }
          - { os: ubuntu-24.04, shard: 4, of: 6 }
          - { os: ubuntu-24.04, shard: 5, of: 6 }
          - { os: ubuntu-24.04, shard: 6, of: 6 }
          - { os: macos-15, shard: 1, of: 2 }
          - { os: macos-15, shard: 2, of: 2 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 300
    env:
      NIGHTLY_DATE: ${{ needs.date.outputs.date }}
      NIGHTLY_SHARD: ${{ matrix.shard }}/${{ matrix.of }}
      NIGHTLY_NEEDS_GOLDENS: "true"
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
      # Findings fail the report instead, because a job that fails does not save its launches.
      - run: scripts/nightly sweep || (($? == 1))
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: runs-${{ runner.os }}-${{ matrix.shard }}
          path: ${{ env.NIGHTLY_DIR }}/${{ env.NIGHTLY_DATE }}/runs
      - if: ${{ !cancelled() && matrix.shard == 1 }}
        run: scripts/nightly cube
      - if: ${{ !cancelled() && matrix.shard == 1 }}
        uses: actions/upload-artifact@v4
        with:
          name: cube-${{ runner.os }}
          path: ${{ env.NIGHTLY_DIR }}/${{ env.NIGHTLY_DATE }}/cube-*

  report:
    needs: [date, sweep]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      NIGHTLY_DATE: ${{ needs.date.outputs.date }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/caches
      - name: Fetch the night before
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
        name: Summarise, and forget the night before
        run: |
          cat "$NIGHTLY_DIR/$NIGHTLY_DATE/site/summary.md" >>"$GITHUB_STEP_SUMMARY"
          find "$NIGHTLY_DIR" -mindepth 1 -maxdepth 1 ! -name "$NIGHTLY_DATE" -exec rm -rf {} +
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
