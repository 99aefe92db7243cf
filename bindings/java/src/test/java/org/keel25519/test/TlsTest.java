package org.keel25519.test;

import static org.junit.jupiter.api.Assertions.*;

import java.net.InetAddress;
import java.nio.file.Path;
import java.security.*;
import java.util.concurrent.*;
import javax.net.ssl.*;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keel25519.KeelProvider;

class TlsTest {
    static final char[] PASSWORD = "password".toCharArray();

    /** Sends a byte over TLS 1.3, and gives the server's key as the client saw it. */
    static PublicKey handshake(Path file) throws Exception {
        var store = KeyStore.getInstance(file.toFile(), PASSWORD);
        var keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, PASSWORD);
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        var context = SSLContext.getInstance("TLSv1.3");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        var loopback = InetAddress.getLoopbackAddress();
        try (var listener = context.getServerSocketFactory().createServerSocket(0, 1, loopback);
                var client = (SSLSocket) context.getSocketFactory().createSocket(loopback, listener.getLocalPort())) {
            client.setSoTimeout(60_000);
            var server = new FutureTask<>(() -> {
                try (var socket = listener.accept()) {
                    socket.setSoTimeout(60_000);
                    socket.getOutputStream().write(42);
                    return socket.getInputStream().read();
                }
            });
            new Thread(server).start();
            assertEquals(42, client.getInputStream().read());
            client.getOutputStream().write(43);
            client.shutdownOutput();
            assertEquals(43, server.get());
            assertEquals("TLSv1.3", client.getSession().getProtocol());
            return client.getSession().getPeerCertificates()[0].getPublicKey();
        }
    }

    @Test
    void jsseRunsOurCode(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("keys.p12");
        String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        assertEquals(0, new ProcessBuilder(keytool, "-genkeypair", "-keyalg", "Ed25519", "-dname", "CN=test",
                "-storepass", "password", "-keystore", file.toString()).start().waitFor());
        System.setProperty("jdk.tls.namedGroups", "x25519");
        Provider jdk = Security.getProvider("SunEC");
        try {
            Security.insertProviderAt(new KeelProvider(), 1);
            assertEquals("org.keel25519", handshake(file).getClass().getPackageName());
            // Now nothing else can do X25519 or Ed25519, as the last step shows.
            Security.removeProvider("SunEC");
            handshake(file);
            Security.removeProvider("keel25519");
            assertThrows(Exception.class, () -> handshake(file));
        } finally {
            Security.removeProvider("keel25519");
            Security.addProvider(jdk);
        }
    }
}
