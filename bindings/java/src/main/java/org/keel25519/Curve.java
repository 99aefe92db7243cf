package org.keel25519;

import java.security.spec.AlgorithmParameterSpec;
import java.security.spec.NamedParameterSpec;
import java.util.Arrays;
import java.util.HexFormat;

/** The names of an algorithm, and its key encodings from RFC 8410. */
enum Curve {
    X25519("XDH", NamedParameterSpec.X25519, 110),
    ED25519("EdDSA", NamedParameterSpec.ED25519, 112);

    final String family;
    final NamedParameterSpec parameters;
    final String oid;
    private final byte[] publicPrefix;
    private final byte[] privatePrefix;

    Curve(String family, NamedParameterSpec parameters, int arc) {
        this.family = family;
        this.parameters = parameters;
        oid = "1.3.101." + arc;
        String identifier = "300506032b65" + Integer.toHexString(arc);
        publicPrefix = HexFormat.of().parseHex("302a" + identifier + "032100");
        privatePrefix = HexFormat.of().parseHex("302e020100" + identifier + "04220420");
    }

    boolean isNamedBy(AlgorithmParameterSpec spec) {
        return spec instanceof NamedParameterSpec named && named.getName().equalsIgnoreCase(parameters.getName());
    }

    byte[] encode(boolean secret, byte[] key) {
        byte[] prefix = secret ? privatePrefix : publicPrefix;
        byte[] der = Arrays.copyOf(prefix, prefix.length + 32);
        System.arraycopy(key, 0, der, prefix.length, 32);
        return der;
    }

    /** The key in what {@link #encode} writes, or null for anything else. */
    byte[] decode(boolean secret, byte[] der) {
        byte[] prefix = secret ? privatePrefix : publicPrefix;
        int start = prefix.length;
        if (der == null || der.length != start + 32 || !Arrays.equals(der, 0, start, prefix, 0, start)) {
            return null;
        }
        return Arrays.copyOfRange(der, start, der.length);
    }
}
