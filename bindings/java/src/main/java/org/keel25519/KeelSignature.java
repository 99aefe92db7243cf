package org.keel25519;

import java.io.ByteArrayOutputStream;
import java.security.AlgorithmParameters;
import java.security.InvalidAlgorithmParameterException;
import java.security.InvalidKeyException;
import java.security.InvalidParameterException;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SignatureException;
import java.security.SignatureSpi;
import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.EdDSAParameterSpec;

/** Signature checks that it was initialised for what it is asked to do. */
final class KeelSignature extends SignatureSpi {
    private final ByteArrayOutputStream message = new ByteArrayOutputStream();
    private RawKey key;
    private boolean prehashed;
    private byte[] context;

    @Override
    protected void engineInitSign(PrivateKey key) throws InvalidKeyException {
        this.key = Keys.translate(Curve.ED25519, key);
        message.reset();
    }

    @Override
    protected void engineInitVerify(PublicKey key) throws InvalidKeyException {
        this.key = Keys.translate(Curve.ED25519, key);
        message.reset();
    }

    @Override
    protected void engineUpdate(byte b) {
        message.write(b);
    }

    @Override
    protected void engineUpdate(byte[] bytes, int offset, int length) {
        message.write(bytes, offset, length);
    }

    private byte[] takeMessage() {
        byte[] bytes = message.toByteArray();
        message.reset();
        return bytes;
    }

    @Override
    protected byte[] engineSign() {
        return ((EdPrivateKey) key).sign(prehashed, context, takeMessage());
    }

    @Override
    protected boolean engineVerify(byte[] signature) throws SignatureException {
        byte[] bytes = takeMessage();
        if (signature == null || signature.length != 64) {
            throw new SignatureException("a signature has 64 bytes");
        }
        return Native.verify(key.bytes, prehashed, context, bytes, signature);
    }

    @Override
    protected void engineSetParameter(AlgorithmParameterSpec spec) throws InvalidAlgorithmParameterException {
        if (spec == null) {
            return;
        }
        if (!(spec instanceof EdDSAParameterSpec chosen)) {
            throw new InvalidAlgorithmParameterException("an EdDSAParameterSpec is needed");
        }
        if (message.size() > 0) {
            throw new InvalidParameterException("set parameters before the message");
        }
        byte[] given = chosen.getContext().orElse(null);
        if (!chosen.isPrehash() && given != null && given.length == 0) {
            throw new InvalidAlgorithmParameterException("the context of Ed25519ctx must not be empty");
        }
        prehashed = chosen.isPrehash();
        context = given;
    }

    @Override
    protected AlgorithmParameters engineGetParameters() {
        return null;
    }

    @Override
    @Deprecated
    protected void engineSetParameter(String name, Object value) {
        throw new InvalidParameterException("use an EdDSAParameterSpec");
    }

    @Override
    @Deprecated
    protected Object engineGetParameter(String name) {
        throw new InvalidParameterException("there are no named parameters");
    }
}
