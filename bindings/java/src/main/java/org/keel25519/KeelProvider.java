package org.keel25519;

import java.security.Key;
import java.security.Provider;
import java.util.List;
import java.util.function.Supplier;

/** X25519 and Ed25519 for JCA, under the name {@code keel25519}. */
public final class KeelProvider extends Provider {
    private static final long serialVersionUID = 1;

    /**
     * Loads the native library.
     *
     * @throws java.security.ProviderException if the JAR has none for this platform, or it cannot be loaded
     */
    public KeelProvider() {
        super("keel25519", "0.1.0", "X25519 and Ed25519 from keel25519");
        Native.load();
        for (Curve curve : Curve.values()) {
            offer("KeyPairGenerator", curve, KeelKeyPairGenerator.class, () -> new KeelKeyPairGenerator(curve));
            offer("KeyFactory", curve, KeelKeyFactory.class, () -> new KeelKeyFactory(curve));
        }
        offer("KeyAgreement", Curve.X25519, KeelKeyAgreement.class, KeelKeyAgreement::new);
        offer("Signature", Curve.ED25519, KeelSignature.class, KeelSignature::new);
    }

    private <T> void offer(String type, Curve curve, Class<T> engine, Supplier<T> make) {
        for (String name : List.of(curve.family, curve.parameters.getName())) {
            List<String> aliases = name.equals(curve.family) ? List.of() : List.of(curve.oid, "OID." + curve.oid);
            putService(new Service(this, type, name, engine.getName(), aliases, null) {
                @Override
                public Object newInstance(Object parameter) {
                    return make.get();
                }

                @Override
                public boolean supportsParameter(Object parameter) {
                    return !(parameter instanceof Key key) || Keys.supports(curve, key);
                }
            });
        }
    }
}
