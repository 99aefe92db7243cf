#!/usr/bin/env bash
# Builds and starts the timer for the system's libcrypto.
. bindings/common/env.sh
. bindings/openssl/install.sh

install_provider "$built/openssl"
cc "${strict_c[@]}" bindings/openssl/timer.c -lcrypto -o "$built/openssl/timer"
OPENSSL_CONF=$built/openssl/keel25519.cnf exec "$built/openssl/timer"
