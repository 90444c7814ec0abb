name: Caches
description: Keeps the compiled validator, the crates, the corpora and the found launches between runs.
inputs:
  name:
    description: Tells apart jobs that find different launches.
    default: build
runs:
  using: composite
  steps:
    - shell: bash
      run: |
        echo "CCACHE_DIR=$HOME/.cache/ccache" >>"$GITHUB_ENV"
        rustup update stable --no-self-update
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/ccache
          ~/.cargo/registry
        key: build-${{ runner.os }}-${{ hashFiles('Cargo.lock') }}
        restore-keys: build-${{ runner.os }}-
    - uses: actions/cache@v4
      with:
        path: ~/.cache/airdiff/*.metallib
        key: corpora-${{ inputs.name != 'build' }}-${{ hashFiles('corpora/src/pins.rs') }}
    - if: inputs.name != 'build'
      # The job saves these itself, since it must do so after a finding too.
      uses: actions/cache/restore@v4
      with:
        path: ~/.cache/airdiff/launches
        key: launches-${{ inputs.name }}-${{ github.run_id }}
        restore-keys: launches-${{ inputs.name }}-
