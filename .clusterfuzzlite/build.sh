#!/usr/bin/env bash
# Builds the fuzz targets for ClusterFuzzLite, which sets SRC and OUT.

# shellcheck source=scripts/setup.sh
source "${SRC:?}/airlift/scripts/setup.sh"

AIRLIFT_INSTRUMENT_ALL=1 cargo fuzz build -O --debug-assertions --no-default-features
for name in $(cargo fuzz list); do
    # The image that runs the targets has no Vulkan driver.
    [[ $name != differential && $name != vary ]] || continue
    cp "$target/x86_64-unknown-linux-gnu/release/$name" "${OUT:?}"
    [[ ! -f fuzz/dictionaries/$name.dict ]] || cp "fuzz/dictionaries/$name.dict" "$OUT"
    copy_seeds "$name" "fuzz/corpus/$name"
    zip -qj "$OUT/${name}_seed_corpus.zip" "fuzz/corpus/$name"/*
done
