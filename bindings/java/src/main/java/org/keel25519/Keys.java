package org.keel25519;

import java.security.InvalidKeyException;
import java.security.Key;
import java.security.PrivateKey;
import java.security.interfaces.EdECKey;
import java.security.interfaces.EdECPrivateKey;
import java.security.interfaces.EdECPublicKey;
import java.security.interfaces.XECKey;
import java.security.interfaces.XECPrivateKey;
import java.security.interfaces.XECPublicKey;

/** Makes our keys from bytes, and from other providers' keys. */
final class Keys {
    private Keys() {}

    /** Takes ownership of the bytes. */
    static RawKey of(Curve curve, boolean secret, byte[] bytes) throws InvalidKeyException {
        if (bytes == null) {
            String form = secret ? "private key in PKCS#8 v1" : "public key in X.509 form";
            throw new InvalidKeyException("not an " + curve.parameters.getName() + " " + form);
        }
        if (bytes.length != 32) {
            throw new InvalidKeyException("a key has 32 bytes, not " + bytes.length);
        }
        if (curve == Curve.X25519) {
            return secret ? new XPrivateKey(bytes) : new XPublicKey(bytes);
        }
        return secret ? new EdPrivateKey(bytes) : new EdPublicKey(bytes);
    }

    /** Whether {@link #translate} would take the key. JCA offers one that we do not to the next provider. */
    static boolean supports(Curve curve, Key key) {
        if (key instanceof RawKey ours) {
            return ours.curve == curve;
        }
        return isNamed(curve, key) && !(key instanceof PrivateKey) || rawBytes(curve, key) != null;
    }

    static RawKey translate(Curve curve, Key key) throws InvalidKeyException {
        if (key == null) {
            throw new InvalidKeyException("the key is null");
        }
        if (key instanceof RawKey ours && ours.curve == curve) {
            return ours;
        }
        if (isNamed(curve, key) && key instanceof XECPublicKey foreign) {
            return new XPublicKey(foreign.getU());
        }
        if (isNamed(curve, key) && key instanceof EdECPublicKey foreign) {
            return new EdPublicKey(foreign.getPoint());
        }
        return of(curve, key instanceof PrivateKey, rawBytes(curve, key));
    }

    private static boolean isNamed(Curve curve, Key key) {
        return key instanceof XECKey x && curve.isNamedBy(x.getParams())
                || key instanceof EdECKey ed && curve.isNamedBy(ed.getParams());
    }

    /** Null for a key of another kind, or one that cannot leave its token. */
    private static byte[] rawBytes(Curve curve, Key key) {
        if (isNamed(curve, key) && key instanceof XECPrivateKey foreign) {
            return foreign.getScalar().map(byte[]::clone).orElse(null);
        }
        if (isNamed(curve, key) && key instanceof EdECPrivateKey foreign) {
            return foreign.getBytes().map(byte[]::clone).orElse(null);
        }
        return curve.decode(key instanceof PrivateKey, key.getEncoded());
    }
}
