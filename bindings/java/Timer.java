import com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.security.Security;
import java.security.Signature;
import java.util.Arrays;
import java.util.Scanner;
import java.util.concurrent.Callable;
import javax.crypto.KeyAgreement;
import org.keel25519.KeelProvider;

/** Times JCA calls. bindings/common/src/bin/timer.rs describes the protocol. */
final class Timer {
    static volatile Object sink;

    /** Gives the Rust timer's seed, since the time to verify depends on the input. */
    static final class Sevens extends SecureRandom {
        private static final long serialVersionUID = 1;

        @Override
        public void nextBytes(byte[] bytes) {
            Arrays.fill(bytes, (byte) 7);
        }
    }

    /** Each provider gets keys of its own, and its engines are made and initialised outside the timing. */
    static Callable<Object> prepare(String provider, String operation) throws Exception {
        var generator = KeyPairGenerator.getInstance(operation.startsWith("x") ? "X25519" : "Ed25519", provider);
        if (operation.endsWith("keygen")) {
            return generator::generateKeyPair;
        }
        if (provider.equals("keel25519")) {
            generator.initialize(255, new Sevens());
        }
        KeyPair pair = generator.generateKeyPair();
        if (operation.equals("x25519-agree")) {
            var agreement = KeyAgreement.getInstance("X25519", provider);
            agreement.init(pair.getPrivate());
            return () -> {
                agreement.doPhase(pair.getPublic(), true);
                return agreement.generateSecret();
            };
        }
        byte[] message = new byte[64];
        var engine = Signature.getInstance("Ed25519", provider);
        engine.initSign(pair.getPrivate());
        Callable<Object> sign = () -> {
            engine.update(message);
            return engine.sign();
        };
        if (operation.equals("ed25519-sign")) {
            return sign;
        }
        byte[] signature = (byte[]) sign.call();
        engine.initVerify(pair.getPublic());
        return () -> {
            engine.update(message);
            if (!engine.verify(signature)) {
                throw new AssertionError("the signature did not verify");
            }
            return engine;
        };
    }

    public static void main(String[] arguments) throws Exception {
        Security.addProvider(new KeelProvider());
        Security.addProvider(AmazonCorrettoCryptoProvider.INSTANCE);
        AmazonCorrettoCryptoProvider.INSTANCE.assertHealthy();
        for (var requests = new Scanner(System.in); requests.hasNext(); ) {
            String provider = requests.next();
            String operation = requests.next();
            int count = requests.nextInt();
            try {
                Callable<Object> call = prepare(provider, operation);
                long start = System.nanoTime();
                for (int i = 0; i < count; i++) {
                    sink = call.call();
                }
                System.out.println(System.nanoTime() - start);
            } catch (NoSuchAlgorithmException e) {
                System.out.println("-");
            }
        }
    }
}
