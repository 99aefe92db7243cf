package org.keel25519;

import java.security.InvalidKeyException;
import java.security.Key;
import java.security.KeyFactorySpi;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.spec.EdECPrivateKeySpec;
import java.security.spec.EdECPublicKeySpec;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.KeySpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.security.spec.XECPrivateKeySpec;
import java.security.spec.XECPublicKeySpec;

final class KeelKeyFactory extends KeyFactorySpi {
    private final Curve curve;

    KeelKeyFactory(Curve curve) {
        this.curve = curve;
    }

    @Override
    protected PublicKey engineGeneratePublic(KeySpec spec) throws InvalidKeySpecException {
        try {
            if (spec instanceof X509EncodedKeySpec der) {
                return (PublicKey) Keys.of(curve, false, curve.decode(false, der.getEncoded()));
            }
            if (curve == Curve.X25519 && spec instanceof XECPublicKeySpec x && curve.isNamedBy(x.getParams())) {
                return new XPublicKey(x.getU());
            }
            if (curve == Curve.ED25519 && spec instanceof EdECPublicKeySpec ed && curve.isNamedBy(ed.getParams())) {
                return new EdPublicKey(ed.getPoint());
            }
        } catch (InvalidKeyException e) {
            throw new InvalidKeySpecException(e.getMessage(), e);
        }
        throw new InvalidKeySpecException("not the spec of an " + curve.parameters.getName() + " public key");
    }

    @Override
    protected PrivateKey engineGeneratePrivate(KeySpec spec) throws InvalidKeySpecException {
        try {
            if (spec instanceof PKCS8EncodedKeySpec der) {
                return (PrivateKey) Keys.of(curve, true, curve.decode(true, der.getEncoded()));
            }
            if (curve == Curve.X25519 && spec instanceof XECPrivateKeySpec x && curve.isNamedBy(x.getParams())) {
                return (PrivateKey) Keys.of(curve, true, x.getScalar());
            }
            if (curve == Curve.ED25519 && spec instanceof EdECPrivateKeySpec ed && curve.isNamedBy(ed.getParams())) {
                return (PrivateKey) Keys.of(curve, true, ed.getBytes());
            }
        } catch (InvalidKeyException e) {
            throw new InvalidKeySpecException(e.getMessage(), e);
        }
        throw new InvalidKeySpecException("not the spec of an " + curve.parameters.getName() + " private key");
    }

    @Override
    protected <T extends KeySpec> T engineGetKeySpec(Key key, Class<T> type) throws InvalidKeySpecException {
        RawKey ours;
        try {
            ours = Keys.translate(curve, key);
        } catch (InvalidKeyException e) {
            throw new InvalidKeySpecException(e.getMessage(), e);
        }
        byte[] der = ours.getEncoded();
        KeySpec encoded = ours instanceof PrivateKey ? new PKCS8EncodedKeySpec(der) : new X509EncodedKeySpec(der);
        KeySpec spec = type.isInstance(encoded) ? encoded : plainSpec(ours);
        if (!type.isInstance(spec)) {
            throw new InvalidKeySpecException("this key has no " + type.getName());
        }
        return type.cast(spec);
    }

    private KeySpec plainSpec(RawKey key) {
        if (key instanceof XPublicKey x) {
            return new XECPublicKeySpec(curve.parameters, x.getU());
        }
        if (key instanceof EdPublicKey ed) {
            return new EdECPublicKeySpec(curve.parameters, ed.getPoint());
        }
        return curve == Curve.X25519
                ? new XECPrivateKeySpec(curve.parameters, key.bytes)
                : new EdECPrivateKeySpec(curve.parameters, key.bytes);
    }

    @Override
    protected Key engineTranslateKey(Key key) throws InvalidKeyException {
        return Keys.translate(curve, key);
    }
}
