#!/usr/bin/env bash
# Builds and starts the C timer.
. bindings/common/env.sh

make -s -C bindings/c all install PREFIX="$built/c" >&2
cc "${strict_c[@]}" bindings/c/timer.c -I"$built/c/include" -L"$built/c/lib" -lkeel25519 -o "$built/c/timer"
LD_LIBRARY_PATH=$built/c/lib exec "$built/c/timer"
