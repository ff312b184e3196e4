package dev.jackdaw.core.cel.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.cel.value.Bytes;
import dev.jackdaw.core.cel.value.CelFailure;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Hashes, and the values that kro derives from a seed. Live objects hold their exact output. */
public final class Hashes {
  private static final String ALPHABET = "0123456789abcdefghijklmnopqrstuvwxyz";

  private Hashes() {}

  static void declare(CelDeclarations all) {
    all.global("hash.sha256(string) bytes", a -> new Bytes(digest("SHA-256", a, 0)));
    all.global("hash.md5(string) bytes", a -> new Bytes(digest("MD5", a, 0)));
    all.global("hash.fnv64a(string) bytes", a -> new Bytes(fnv64a(input(a, 0))));
    all.global("random.seededString(int, string) string", Hashes::seededString);
    all.global(
        "random.seededInt(int, int, string) int",
        a -> {
          if (a.integer(0) >= a.integer(1)) {
            throw new CelFailure("the lower bound must be below the upper bound");
          }
          return a.integer(0)
              + Long.remainderUnsigned(
                  ByteBuffer.wrap(digest("SHA-256", a, 2)).getLong(), a.integer(1) - a.integer(0));
        });
  }

  private static byte[] input(Arguments a, int argument) {
    a.budget().charge(16 + a.string(argument).length() / 8);
    return a.string(argument).getBytes(UTF_8);
  }

  private static byte[] digest(String algorithm, Arguments a, int argument) {
    try {
      return MessageDigest.getInstance(algorithm).digest(input(a, argument));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has " + algorithm, e);
    }
  }

  /** FNV-1a, as eight big-endian bytes. */
  public static byte[] fnv64a(byte[] input) {
    long hash = 0xcbf29ce484222325L;
    for (byte next : input) {
      hash = (hash ^ Byte.toUnsignedLong(next)) * 0x100000001b3L;
    }
    return ByteBuffer.allocate(Long.BYTES).putLong(hash).array();
  }

  /** It repeats every eight characters (E10). */
  private static String seededString(Arguments a) {
    if (a.integer(0) < 1) {
      throw new CelFailure("the length must be positive");
    }
    a.budget().text(a.integer(0));
    ByteBuffer words = ByteBuffer.wrap(digest("SHA-256", a, 1));
    var text = new StringBuilder();
    for (int i = 0; i < a.integer(0); i++) {
      text.append(
          ALPHABET.charAt(
              Integer.remainderUnsigned(words.getInt(i % 8 * Integer.BYTES), ALPHABET.length())));
    }
    return text.toString();
  }
}
