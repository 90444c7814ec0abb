FROM gcr.io/oss-fuzz-base/base-builder-rust
COPY . $SRC/airlift
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/airlift
