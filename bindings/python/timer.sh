#!/usr/bin/env bash
# Builds and starts the Python timer.
. bindings/common/env.sh

use_python >&2
install_wheel >&2
exec python bindings/python/timer.py
