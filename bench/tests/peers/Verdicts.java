import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.HexFormat;

/** Prints the JDK's verdict on each line of a file: a public key, a message and a signature, in hex. */
final class Verdicts {
  private static final String SPKI_PREFIX = "302a300506032b6570032100";

  public static void main(String[] arguments) throws Exception {
    KeyFactory keys = KeyFactory.getInstance("Ed25519");
    HexFormat hex = HexFormat.of();
    for (String line : Files.readAllLines(Path.of(arguments[0]))) {
      String[] fields = line.split(" ");
      Signature verifier = Signature.getInstance("Ed25519");
      try {
        verifier.initVerify(keys.generatePublic(new X509EncodedKeySpec(hex.parseHex(SPKI_PREFIX + fields[0]))));
        verifier.update(hex.parseHex(fields[1]));
        System.out.println(verifier.verify(hex.parseHex(fields[2])));
      } catch (GeneralSecurityException refusal) {
        System.out.println(false);
      }
    }
  }
}
