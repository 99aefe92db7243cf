#define _POSIX_C_SOURCE 200809L
#include "../common/timer.h"
#include <keel25519.h>

static const uint8_t secret[32] = {7}, message[64];
static uint8_t peer[32], public[32], signature[64], out[64];
static keel25519_signing_key *key;

static int x25519_keygen(void) { return !keel25519_x25519_generate(out) && !keel25519_x25519_public_key(out + 32, out); }
static int agree(void) { return !keel25519_x25519(out, secret, peer); }
static int sign(void) { return !keel25519_ed25519_sign(signature, key, message, 64); }
static int verify(void) { return !keel25519_ed25519_verify(KEEL25519_RULES_OPENSSL, public, message, 64, signature); }

static int ed25519_keygen(void) {
    keel25519_signing_key *made;
    int ok = !keel25519_signing_key_generate(&made);
    keel25519_signing_key_free(made);
    return ok;
}

int main(void) {
    memset(out, 7, 32);
    if (keel25519_x25519_public_key(peer, secret) || keel25519_signing_key_from_seed(&key, out) ||
        keel25519_signing_key_public_key(public, key) || !sign())
        return 1;
    return serve((operations){x25519_keygen, agree, ed25519_keygen, sign, verify}, NULL);
}
