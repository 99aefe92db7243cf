package org.keel25519;

import java.math.BigInteger;
import java.security.InvalidKeyException;
import java.security.interfaces.XECPublicKey;

final class XPublicKey extends RawKey implements XECPublicKey {
    private static final long serialVersionUID = 1;
    private static final BigInteger P = BigInteger.TWO.pow(255).subtract(BigInteger.valueOf(19));

    XPublicKey(byte[] bytes) {
        super(Curve.X25519, bytes);
    }

    /** Reduces u, as the JDK does. */
    XPublicKey(BigInteger u) throws InvalidKeyException {
        this(littleEndian(u.mod(P)));
    }

    @Override
    public BigInteger getU() {
        return coordinate();
    }
}
