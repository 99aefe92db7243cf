package org.keel25519;

import java.security.InvalidKeyException;
import java.security.interfaces.EdECPublicKey;
import java.security.spec.EdECPoint;

final class EdPublicKey extends RawKey implements EdECPublicKey {
    private static final long serialVersionUID = 1;

    EdPublicKey(byte[] bytes) {
        super(Curve.ED25519, bytes);
    }

    EdPublicKey(EdECPoint point) throws InvalidKeyException {
        this(littleEndian(point.getY()));
        bytes[31] |= (byte) (point.isXOdd() ? 0x80 : 0);
    }

    @Override
    public EdECPoint getPoint() {
        return new EdECPoint(bytes[31] < 0, coordinate());
    }
}
