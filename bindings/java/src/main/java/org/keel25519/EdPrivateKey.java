package org.keel25519;

import java.security.interfaces.EdECPrivateKey;
import java.util.Optional;

/** A seed, and its expanded form. That is kept here because native memory would need a slow Cleaner. */
final class EdPrivateKey extends RawKey implements EdECPrivateKey {
    private static final long serialVersionUID = 1;

    private final transient byte[] publicKey = new byte[32];
    /** It must never leave this class: signing with an altered copy would reveal the key. */
    private final transient byte[] expanded = new byte[Native.EXPANDED_KEY_BYTES];

    EdPrivateKey(byte[] seed) {
        super(Curve.ED25519, seed);
        Native.expandKey(seed, expanded, publicKey);
    }

    /** A key from the system's randomness. */
    EdPrivateKey() {
        super(Curve.ED25519, new byte[32]);
        Native.generateKey(bytes, expanded, publicKey);
    }

    EdPublicKey publicKey() {
        return new EdPublicKey(publicKey);
    }

    byte[] sign(boolean prehashed, byte[] context, byte[] message) {
        byte[] signature = new byte[64];
        Native.sign(expanded, prehashed, context, message, signature);
        return signature;
    }

    @Override
    public Optional<byte[]> getBytes() {
        return Optional.of(bytes.clone());
    }
}
