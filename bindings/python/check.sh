#!/usr/bin/env bash
# Tests the wheel beside cryptography, and an installation from git without it.
. bindings/common/env.sh

use_python
begin_checks
cd bindings/python
cargo fmt --check
cargo clippy --quiet --release -- -D warnings
ruff check --quiet --no-cache .
ruff format --quiet --no-cache --check .
mypy --cache-dir "$built/mypy" python timer.py
install_wheel

cd "$outside"
tests=$root/bindings/python/tests
python -m mypy.stubtest keel25519._native
pytest -q -p no:cacheprovider "$tests"
example python python >example.py
python example.py

# With -S, Python sees only this folder.
pip install --quiet --disable-pip-version-check --target alone -c "$root/bindings/common/requirements.txt" \
  pytest "git+file://$root#subdirectory=bindings/python"
export PYTHONPATH=$outside/alone
if python -S -c 'import cryptography' 2>/dev/null; then exit 1; fi
python -S -m pytest -q -p no:cacheprovider "$tests/test_api.py"
python -S example.py
