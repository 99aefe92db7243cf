# Sourced. Builds the provider into a folder, beside the configuration from its page.
install_provider() {
  cargo build --quiet --release --locked -p keel25519-openssl
  install -D "$CARGO_TARGET_DIR/release/libkeel25519_openssl.so" "$1/keel25519.so"
  example openssl ini | sed "s|/usr/local/lib|$1|" >"$1/keel25519.cnf"
}
