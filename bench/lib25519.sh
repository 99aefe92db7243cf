#!/usr/bin/env bash
# lib25519.sh [adx|avx512]: builds Debian's newest lib25519 source into the user's cache folder,
# where the benchmark looks for it. Upstream ships its ADX and AVX-512 code switched off.
set -euo pipefail
variant=${1:-adx}
adx=amd64+sse3+ssse3+sse41+sse42+avx+bmi1+bmi2+avx2+adx
# The longer names are its classes of CPU, each with its own choice of implementations.
classes=("$adx" "$adx+sse4a" "$adx+sse4a+vaes" "$adx+vaes+waitpkg")
case $variant in
adx) ;;
avx512) classes=("$adx+avx512f+avx512vl+avx512dq+avx512ifma") ;;
*) echo "usage: $0 [adx|avx512]" >&2 && exit 2 ;;
esac
folder=${XDG_CACHE_HOME:-$HOME/.cache}/keel25519/lib25519-$variant
[ ! -e "$folder/lib25519.so" ] || exit 0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# A private apt state leaves the system's alone.
fetch_source() {
  local mirror
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | sed -n 1p)
  [ -n "$mirror" ] || { echo "No Debian mirror is configured: run apt-get update." >&2 && exit 1; }
  mkdir -p lists/partial cache empty source
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >sources.list
  local private=(-o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/empty"
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" -o Dir::State::status=/dev/null)
  apt-get "${private[@]}" update -qq
  apt-get "${private[@]}" source -qq --only-source --tar-only --download-only lib25519
  tar xf lib25519_*.orig.tar.* -C source --strip-components 1
}

# Prints the implementations that lib25519's own measurements put first on some CPU, with this
# variant's instructions. Its dispatch picks among them, and the others would only lengthen the build.
winners() {
  awk -v variant="$variant" '
    FILENAME ~ /s2nbignum/ || $3 != "amd64" || $7 != "gcc" || (variant == "adx" && FILENAME ~ /avx512/) { next }
    { split(FILENAME, name, "-"); race = name[1] name[2] $6 }
    !(race in best) || $2 < best[race] { best[race] = $2; winner[race] = FILENAME }
    END { for (race in winner) print winner[race] }' priority/*
}

fetch_source
cd source
rm compilers/amd64*
for class in "${classes[@]}"; do cp "skipcompilers/$class" "skipcompilers/$class.c" compilers; done
sed -i /^clang/d compilers/*
kept=$(winners)
for implementation in crypto_*/*/*/architectures; do
  implementation=${implementation%/*}
  name=${implementation#crypto_}
  # Its configure script skips a sticky folder.
  grep -qx "priority/${name//\//-}" <<<"$kept" || chmod +t "$implementation"
done

# The benchmark supplies the "random" bytes, so that keys are comparable and no system call is timed.
echo 'void randombytes(void *, long long);' >include-build/randombytes.h
cat >fixed_random.c <<'C'
#include <string.h>
unsigned char fixed_random[32];
void randombytes(void *out, long long length) { memcpy(out, fixed_random, length < 32 ? length : 32); }
C
{ ./configure --no-valgrind && make -C build/0 -j"$(nproc)" package/lib/lib25519.a; } >build.log 2>&1 ||
  { tail -n 30 build.log >&2 && exit 1; }
mkdir -p "$folder"
cp version "$folder"
# Without -Bsymbolic, it would call the randombytes of libsodium.
gcc -O2 -fPIC -shared -Wl,-Bsymbolic,-z,noexecstack,-z,defs fixed_random.c -o lib25519.so \
  -Wl,--whole-archive build/0/package/lib/lib25519.a -Wl,--no-whole-archive
mv lib25519.so "$folder"
