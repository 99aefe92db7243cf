/* The provider through libcrypto. Every fetch demands it, so nothing here can fall back to the default provider. */
#include "../../common/cases.h"
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>
#include <pthread.h>
#include <stdatomic.h>

#define OURS "provider=keel25519"

static const uint8_t zeros[256];

static void refused(int result, const char *why) {
    const char *detail = "";
    int found = 0;
    CHECK(result <= 0);
    while (ERR_get_error_all(NULL, NULL, NULL, &detail, NULL)) found |= strstr(detail, why) != NULL;
    if (!found) fprintf(stderr, "no error says: %s\n", why);
    CHECK(found);
}

static EVP_PKEY *private_key(const char *type, const uint8_t *bytes, size_t length) {
    return EVP_PKEY_new_raw_private_key_ex(NULL, type, OURS, bytes, length);
}

static EVP_PKEY *public_key(const char *type, const uint8_t *bytes, size_t length) {
    return EVP_PKEY_new_raw_public_key_ex(NULL, type, OURS, bytes, length);
}

static int sign(EVP_PKEY *key, const OSSL_PARAM *params, const uint8_t *message, size_t length, uint8_t *out, size_t room) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    int ok = EVP_DigestSignInit_ex(context, NULL, NULL, NULL, OURS, key, params) == 1 &&
             EVP_DigestSign(context, out, &room, message, length) == 1 && room == 64;
    EVP_MD_CTX_free(context);
    return ok;
}

static int verify(EVP_PKEY *key, const OSSL_PARAM *params, const field *message, const uint8_t *signature, size_t length) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    CHECK(EVP_DigestVerifyInit_ex(context, NULL, NULL, NULL, OURS, key, params) == 1);
    int ok = EVP_DigestVerify(context, signature, length, message->bytes, message->length) == 1;
    EVP_MD_CTX_free(context);
    return ok;
}

static int derive(EVP_PKEY *key, EVP_PKEY *peer, const char *properties, uint8_t *out, size_t room) {
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, properties);
    int ok = EVP_PKEY_derive_init(context) == 1 && EVP_PKEY_derive_set_peer(context, peer) == 1 &&
             EVP_PKEY_derive(context, out, &room) == 1 && room == 32;
    EVP_PKEY_CTX_free(context);
    return ok;
}

#define VARIANT(instance, context, length)                                    \
    (OSSL_PARAM[]){OSSL_PARAM_utf8_string("instance", (char *)instance, strlen(instance)), \
                   OSSL_PARAM_octet_string("context-string", (void *)context, length), OSSL_PARAM_END}

static void signing(const char *variant, const field *f) {
    const OSSL_PARAM *params = VARIANT(variant, f[2].bytes, f[2].length);
    EVP_PKEY *key = private_key("ED25519", f[0].bytes, 32), *public = public_key("ED25519", f[1].bytes, 32);
    uint8_t out[64], digest[64];
    CHECK(key && public && EVP_PKEY_eq(key, public) == 1);
    CHECK(sign(key, params, f[3].bytes, f[3].length, out, 64) && !memcmp(out, f[4].bytes, 64));
    CHECK(verify(public, params, &f[3], out, 64) && !verify(public, params, &f[3], out, 63));

    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, OURS);
    if (!strcmp(variant, "Ed25519ph")) {
        CHECK(EVP_Q_digest(NULL, "SHA512", NULL, f[3].bytes, f[3].length, digest, NULL));
        CHECK(EVP_PKEY_verify_init_ex(context, params) == 1 && EVP_PKEY_verify(context, out, 64, digest, 64) == 1);
    }
#if OPENSSL_VERSION_PREREQ(3, 4)
    EVP_SIGNATURE *algorithm = EVP_SIGNATURE_fetch(NULL, "ED25519", OURS);
    CHECK(EVP_PKEY_sign_message_init(context, algorithm, params) == 1);
    CHECK(EVP_PKEY_sign(context, digest, &(size_t){64}, f[3].bytes, f[3].length) == 1 && !memcmp(digest, out, 64));
    EVP_SIGNATURE_free(algorithm);
#endif
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(key);
    EVP_PKEY_free(public);
}

static void agreement(const char *variant, const field *f) {
    (void)variant;
    EVP_PKEY *key = private_key("X25519", f[0].bytes, 32), *peer = public_key("X25519", f[1].bytes, 32);
    uint8_t out[32];
    if (f[2].length)
        CHECK(derive(key, peer, OURS, out, 32) && !memcmp(out, f[2].bytes, 32));
    else
        refused(derive(key, peer, OURS, out, 32), "secret is zero");
    refused(derive(key, peer, OURS, out, 31), "too small");
    refused(derive(peer, key, OURS, out, 32), "private key is needed");
    EVP_PKEY_free(key);
    EVP_PKEY_free(peer);
}

static void verdict(const char *variant, const field *f) {
    (void)variant;
    EVP_PKEY *key = public_key("ED25519", f[0].bytes, 32);
    CHECK(key && verify(key, NULL, &f[1], f[2].bytes, 64) == f[3].bytes[2]);
    /* Newer versions of libcrypto add an error of their own. The provider adds none. */
    for (unsigned long error; (error = ERR_get_error());) CHECK(ERR_GET_LIB(error) == ERR_LIB_EVP);
    EVP_PKEY_free(key);
}

static void bad_arguments(EVP_PKEY *key) {
    uint8_t out[64];
    refused(private_key("ED25519", zeros, 31) != NULL, "wrong length");
    refused(public_key("X25519", zeros, 33) != NULL, "wrong length");
    refused(sign(key, NULL, zeros, 1, out, 63), "too small");
    refused(sign(key, VARIANT("Ed448", zeros, 0), zeros, 1, out, 64), "unknown instance");
    refused(sign(key, VARIANT("Ed25519", zeros, 1), zeros, 1, out, 64), "needs the instance");
    refused(sign(key, VARIANT("Ed25519ctx", zeros, 0), zeros, 1, out, 64), "empty");
    refused(sign(key, VARIANT("Ed25519ph", zeros, 256), zeros, 1, out, 64), "255");

    EVP_PKEY *made = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, "X25519", OURS);
    OSSL_PARAM mismatched[] = {OSSL_PARAM_octet_string("priv", (void *)zeros, 32),
                               OSSL_PARAM_octet_string("pub", (void *)zeros, 32), OSSL_PARAM_END};
    CHECK(EVP_PKEY_fromdata_init(context) == 1);
    refused(EVP_PKEY_fromdata(context, &made, EVP_PKEY_KEYPAIR, mismatched), "does not match");
    CHECK(EVP_PKEY_keygen_init(context) == 1);
    refused(EVP_PKEY_CTX_set_group_name(context, "x448"), "only group");
    OSSL_PARAM derived[] = {OSSL_PARAM_octet_string("dhkem-ikm", (void *)zeros, 32), OSSL_PARAM_END};
    refused(EVP_PKEY_CTX_set_params(context, derived), "provider=default");
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(made);
}

/* Each side of the agreement takes the other provider's key. */
static void *use_shared_key(void *key) {
    for (int i = 0; i < 20; i++) {
        EVP_PKEY *ours = EVP_PKEY_Q_keygen(NULL, OURS, "X25519"), *theirs = EVP_PKEY_Q_keygen(NULL, "provider=default", "X25519");
        field shared = {.length = 32};
        uint8_t out[64];
        CHECK(derive(ours, theirs, OURS, shared.bytes, 32) && derive(theirs, ours, "provider=default", out, 32));
        CHECK(!memcmp(out, shared.bytes, 32));
        CHECK(sign(key, NULL, shared.bytes, 32, out, 64) && verify(key, NULL, &shared, out, 64));
        EVP_PKEY_free(ours);
        EVP_PKEY_free(theirs);
    }
    return NULL;
}

static uint8_t changing[1 << 16];
static atomic_bool stop;

static void *flip(void *byte) {
    while (!stop) *(volatile uint8_t *)byte ^= 1;
    return NULL;
}

/* The argument is how often to sign a changing message. */
int main(int argc, char **argv) {
    pthread_t threads[8];
    uint8_t expected[2][64], out[64];
    CHECK(argc == 2);
    CHECK(for_each_case("sign", signing) > 0);
    CHECK(for_each_case("agree", agreement) > 0);
    CHECK(for_each_case("verdict", verdict) > 0);
    EVP_PKEY *key = EVP_PKEY_Q_keygen(NULL, OURS, "ED25519");
    CHECK(key && !strcmp(OSSL_PROVIDER_get0_name(EVP_PKEY_get0_provider(key)), "keel25519"));
    bad_arguments(key);
    for (int i = 0; i < 8; i++) CHECK(!pthread_create(&threads[i], NULL, use_shared_key, key));
    for (int i = 0; i < 8; i++) CHECK(!pthread_join(threads[i], NULL));

    for (int i = 0; i < 2; i++) {
        changing[0] = (uint8_t)i;
        CHECK(sign(key, NULL, changing, sizeof changing, expected[i], 64));
    }
    CHECK(!pthread_create(threads, NULL, flip, changing));
    for (int i = atoi(argv[1]); i > 0; i--) {
        CHECK(sign(key, NULL, changing, sizeof changing, out, 64));
        CHECK(!memcmp(out, expected[0], 64) || !memcmp(out, expected[1], 64));
    }
    stop = 1;
    CHECK(!pthread_join(threads[0], NULL));
    EVP_PKEY_free(key);
    printf("%s: passed\n", OpenSSL_version(OPENSSL_VERSION));
}
