#!/usr/bin/env bash
# setup.sh FOLDER [HOL_LIGHT]: builds HOL Light and our server natively in FOLDER.
# The source is the folder HOL_LIGHT if given, and otherwise Debian's package of release 3.0.0.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
source_folder=${2:+$(cd "$2" && pwd)}
mkdir -p "$1" && cd "$1"
ulimit -s "$(ulimit -Hs)"

install_tools() {
  local packages=(ocaml ocaml-findlib camlp5 libzarith-ocaml-dev libgmp-dev pari-gp xz-utils)
  if hash ocamlopt camlp5r gp xz &&
    ocamlfind query zarith >/dev/null; then
    return
  fi 2>/dev/null
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "The prover needs these packages (Debian's names): ${packages[*]}" >&2
    exit 1
  fi
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
}

# Debian 12 has an older HOL Light. Debian 13's comes from the configured mirror, through a
# private apt state that leaves the system's alone.
fetch_source() {
  local archive=hol-light_3.0.0.orig.tar.xz mirror
  mirror() { apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sort -u | sed -n 1p; }
  if [ -z "$(mirror)" ] && [ "$(id -u)" = 0 ]; then apt-get update -qq; fi
  mirror=$(mirror)
  if [ -z "$mirror" ]; then
    echo "No Debian mirror is configured: name a HOL Light 3.0.0 folder with --hol-light." >&2
    exit 1
  fi
  mkdir -p apt/lists/partial apt/cache apt/empty
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" \
    >apt/sources.list
  local private=(-o "Dir::Etc::SourceList=$PWD/apt/sources.list"
    -o "Dir::Etc::SourceParts=$PWD/apt/empty" -o "Dir::State::Lists=$PWD/apt/lists"
    -o "Dir::Cache=$PWD/apt/cache" -o Dir::State::status=/dev/null)
  apt-get "${private[@]}" update -qq
  apt-get "${private[@]}" source -qq --only-source --tar-only --download-only hol-light
  echo "918a6ef8caa8b36b6fe260ac35995c9e0ad34daed4ad4240b77b91cf2ee0185f  $archive" | sha256sum -c
  tar xf "$archive" -C hol --strip-components 1
  rm -r apt "$archive"
}

build_core() (
  cd hol
  cp pa_j/pa_j_4.xx_8.00.ml pa_j.ml
  cp bignum_zarith.ml bignum.ml
  local camlp5="camlp5r pa_lexer.cmo pa_extend.cmo q_MLast.cmo"
  ocamlc -c -w -a -pp "$camlp5" -I +camlp5 pa_j.ml
  ocamlfind ocamlopt -package zarith -c bignum.ml hol_loader.ml
  HOLLIGHT_DIR=$PWD ocaml inline_load.ml hol_lib.ml hol_lib_inlined.ml -omit-prelude
  OCAMLRUNPARAM=l=1000000000 ocamlfind ocamlopt -package zarith -w -a -c \
    -pp "$camlp5 -I . pa_j.cmo" hol_lib_inlined.ml -o hol_lib.cmx
)

# Several checkouts may ask at once. The server appears last, so it marks a finished build.
exec 9>setup.lock
flock 9
[ -x server ] && exit
install_tools
rm -rf hol && mkdir hol
if [ -n "$source_folder" ]; then cp -R "$source_folder/." hol; else fetch_source; fi
build_core
install -m 644 "$here/server.ml" .
ocamlfind ocamlopt -package zarith,unix,dynlink -linkpkg -linkall -w -a -I hol \
  hol/{bignum,hol_loader,hol_lib}.cmx server.ml -o server.new
mv server.new server
