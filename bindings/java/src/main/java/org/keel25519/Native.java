package org.keel25519;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.ProviderException;

/** The Rust library. Keys have 32 bytes, and a null context is none. */
final class Native {
    static final int EXPANDED_KEY_BYTES = 128;

    private static boolean loaded;

    private Native() {}

    /** Unpacks the library into a file that only this user can write, and loads it. */
    @SuppressWarnings("restricted")
    static synchronized void load() {
        if (loaded) {
            return;
        }
        String name = System.mapLibraryName("keel25519_java");
        String resource = "native/" + System.getProperty("os.arch") + "/" + name;
        try (InputStream library = Native.class.getResourceAsStream(resource)) {
            if (library == null) {
                throw new ProviderException("this JAR lacks " + resource + ": build it on this platform");
            }
            Path file = Files.createTempFile(null, name).toAbsolutePath();
            try {
                try (OutputStream out = Files.newOutputStream(file)) {
                    library.transferTo(out);
                }
                System.load(file.toString());
            } finally {
                if (!file.toFile().delete()) {
                    file.toFile().deleteOnExit();
                }
            }
            loaded = true;
        } catch (IOException | UnsatisfiedLinkError e) {
            throw new ProviderException("cannot load " + name + " from java.io.tmpdir: " + e, e);
        }
    }

    /** Fills {@code publicKey}, and first {@code secret} too if it is to be {@code random}. */
    static native void x25519KeyPair(boolean random, byte[] secret, byte[] publicKey);

    /** The shared secret, or null if it would be all zeros. */
    static native byte[] x25519(byte[] secret, byte[] peer);

    /** Fills {@code expanded} and {@code publicKey}. */
    static native void expandKey(byte[] seed, byte[] expanded, byte[] publicKey);

    /** The same for a random seed, with which it fills {@code seed}. */
    static native void generateKey(byte[] seed, byte[] expanded, byte[] publicKey);

    /** Fills {@code signature}: an array costs less to make in Java. */
    static native void sign(byte[] expanded, boolean prehashed, byte[] context, byte[] message, byte[] signature);

    static native boolean verify(byte[] publicKey, boolean prehashed, byte[] context, byte[] message, byte[] signature);
}
