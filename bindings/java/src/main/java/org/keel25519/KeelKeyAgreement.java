package org.keel25519;

import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.Key;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.security.spec.AlgorithmParameterSpec;
import java.util.Arrays;
import javax.crypto.KeyAgreementSpi;
import javax.crypto.SecretKey;
import javax.crypto.ShortBufferException;
import javax.crypto.spec.SecretKeySpec;

final class KeelKeyAgreement extends KeyAgreementSpi {
    private XPrivateKey key;
    private byte[] shared;

    @Override
    protected void engineInit(Key key, SecureRandom random) throws InvalidKeyException {
        this.key = null;
        shared = null;
        if (!(Keys.translate(Curve.X25519, key) instanceof XPrivateKey ours)) {
            throw new InvalidKeyException("a private key is needed");
        }
        this.key = ours;
    }

    @Override
    protected void engineInit(Key key, AlgorithmParameterSpec spec, SecureRandom random)
            throws InvalidKeyException, InvalidAlgorithmParameterException {
        if (spec != null && !Curve.X25519.isNamedBy(spec)) {
            throw new InvalidAlgorithmParameterException("the parameters must name X25519");
        }
        engineInit(key, random);
    }

    @Override
    protected Key engineDoPhase(Key peer, boolean lastPhase) throws InvalidKeyException {
        if (key == null || shared != null || !lastPhase) {
            throw new IllegalStateException("X25519 has one phase, after init");
        }
        if (!(Keys.translate(Curve.X25519, peer) instanceof XPublicKey ours)) {
            throw new InvalidKeyException("the peer's public key is needed");
        }
        shared = Native.x25519(key.bytes, ours.bytes);
        if (shared == null) {
            throw new InvalidKeyException("the shared secret is zero: the peer's key has small order");
        }
        return null;
    }

    @Override
    protected byte[] engineGenerateSecret() {
        if (shared == null) {
            throw new IllegalStateException("call doPhase first");
        }
        byte[] secret = shared;
        shared = null;
        return secret;
    }

    @Override
    protected int engineGenerateSecret(byte[] out, int offset) throws ShortBufferException {
        if (out.length - offset < 32) {
            throw new ShortBufferException("a shared secret has 32 bytes");
        }
        byte[] secret = engineGenerateSecret();
        System.arraycopy(secret, 0, out, offset, 32);
        Arrays.fill(secret, (byte) 0);
        return 32;
    }

    @Override
    protected SecretKey engineGenerateSecret(String algorithm) throws NoSuchAlgorithmException {
        if (!"TlsPremasterSecret".equalsIgnoreCase(algorithm) && !"Generic".equalsIgnoreCase(algorithm)) {
            throw new NoSuchAlgorithmException("a shared secret is TlsPremasterSecret or Generic, not " + algorithm);
        }
        byte[] secret = engineGenerateSecret();
        SecretKey wrapped = new SecretKeySpec(secret, algorithm);
        Arrays.fill(secret, (byte) 0);
        return wrapped;
    }
}
