FROM gcr.io/oss-fuzz-base/base-builder-rust
# The image's own toolchain is older than the `rust-version` of Cargo.toml. Its sanitizers need a nightly, and its
# build copies the sources of the standard library.
ENV RUSTUP_TOOLCHAIN=nightly-2026-06-01
RUN rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component rust-src
COPY . $SRC/airlift
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/airlift
