package org.keel25519;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.security.interfaces.EdECPrivateKey;
import java.util.Optional;

/** A seed, and a handle to its expanded form in native memory. */
final class EdPrivateKey extends RawKey implements EdECPrivateKey {
    private static final long serialVersionUID = 1;
    private static final Cleaner CLEANER = Cleaner.create();

    private final transient byte[] publicKey = new byte[32];
    private final transient long handle;

    EdPrivateKey(byte[] seed) {
        super(Curve.ED25519, seed);
        long created = Native.newSigningKey(seed, publicKey);
        handle = created;
        CLEANER.register(this, () -> Native.freeSigningKey(created));
    }

    EdPublicKey publicKey() {
        return new EdPublicKey(publicKey);
    }

    byte[] sign(boolean prehashed, byte[] context, byte[] message) {
        try {
            return Native.sign(handle, prehashed, context, message);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    @Override
    public Optional<byte[]> getBytes() {
        return Optional.of(bytes.clone());
    }
}
