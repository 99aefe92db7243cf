#define _POSIX_C_SOURCE 200809L
#include "../common/timer.h"
#include <openssl/evp.h>

static const unsigned char message[64];
static unsigned char seed[32], signature[64], out[64];

/* Contexts are made once, so that libcrypto's look-ups are not timed. */
static struct contexts {
    EVP_PKEY_CTX *x25519_keygen, *ed25519_keygen, *agree;
    EVP_MD_CTX *sign, *verify;
} ours, theirs, *chosen;

static int prepare(struct contexts *c, const char *properties) {
    EVP_PKEY *secret = EVP_PKEY_new_raw_private_key_ex(NULL, "X25519", properties, seed, 32);
    EVP_PKEY *key = EVP_PKEY_new_raw_private_key_ex(NULL, "ED25519", properties, seed, 32);
    *c = (struct contexts){EVP_PKEY_CTX_new_from_name(NULL, "X25519", properties),
                           EVP_PKEY_CTX_new_from_name(NULL, "ED25519", properties),
                           EVP_PKEY_CTX_new_from_pkey(NULL, secret, properties), EVP_MD_CTX_new(), EVP_MD_CTX_new()};
    return EVP_PKEY_keygen_init(c->x25519_keygen) == 1 && EVP_PKEY_keygen_init(c->ed25519_keygen) == 1 &&
           EVP_PKEY_derive_init(c->agree) == 1 && EVP_PKEY_derive_set_peer(c->agree, secret) == 1 &&
           EVP_DigestSignInit_ex(c->sign, NULL, NULL, NULL, properties, key, NULL) == 1 &&
           EVP_DigestVerifyInit_ex(c->verify, NULL, NULL, NULL, properties, key, NULL) == 1;
}

static int keygen(EVP_PKEY_CTX *context) {
    EVP_PKEY *key = NULL;
    int ok = EVP_PKEY_keygen(context, &key) == 1;
    EVP_PKEY_free(key);
    return ok;
}

static int x25519_keygen(void) { return keygen(chosen->x25519_keygen); }
static int ed25519_keygen(void) { return keygen(chosen->ed25519_keygen); }
static int agree(void) { return EVP_PKEY_derive(chosen->agree, out, &(size_t){32}) == 1; }
static int sign(void) { return EVP_DigestSign(chosen->sign, signature, &(size_t){64}, message, 64) == 1; }
static int verify(void) { return EVP_DigestVerify(chosen->verify, signature, 64, message, 64) == 1; }
static void choose(const char *library) { chosen = strcmp(library, "keel25519") ? &theirs : &ours; }

int main(void) {
    memset(seed, 7, sizeof seed);
    chosen = &theirs;
    if (!prepare(&ours, "provider=keel25519") || !prepare(&theirs, "provider=default") || !sign()) return 1;
    return serve((operations){x25519_keygen, agree, ed25519_keygen, sign, verify}, choose);
}
