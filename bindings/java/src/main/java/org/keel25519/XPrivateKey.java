package org.keel25519;

import java.security.interfaces.XECPrivateKey;
import java.util.Optional;

final class XPrivateKey extends RawKey implements XECPrivateKey {
    private static final long serialVersionUID = 1;

    XPrivateKey(byte[] bytes) {
        super(Curve.X25519, bytes);
    }

    @Override
    public Optional<byte[]> getScalar() {
        return Optional.of(bytes.clone());
    }
}
