package dev.jackdaw.core.cel.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.jackdaw.core.cel.value.Bytes;
import dev.jackdaw.core.cel.value.CelFailure;
import java.nio.ByteBuffer;

/** Hashes, and the values that kro derives from a seed. Live objects hold their exact output. */
public final class Hashes {

  private Hashes() {}

  @SuppressWarnings("deprecation") // MD5 is weak, but expressions can ask for it.
  static void declare(CelDeclarations all) {
    all.global("hash.sha256(string) bytes", a -> new Bytes(sha256(a, 0)));
    all.global(
        "hash.md5(string) bytes", a -> new Bytes(Hashing.md5().hashBytes(input(a, 0)).asBytes()));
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
                  ByteBuffer.wrap(sha256(a, 2)).getLong(), a.integer(1) - a.integer(0));
        });
  }

  private static byte[] input(Arguments a, int argument) {
    a.budget().charge(16 + a.string(argument).length() / 8);
    return a.string(argument).getBytes(UTF_8);
  }

  private static byte[] sha256(Arguments a, int argument) {
    return Hashing.sha256().hashBytes(input(a, argument)).asBytes();
  }

  /** FNV-1a, as eight big-endian bytes. */
  public static byte[] fnv64a(byte[] input) {
    long hash = 0xcbf29ce484222325L;
    for (byte next : input) {
      hash = (hash ^ Byte.toUnsignedLong(next)) * 0x100000001b3L;
    }
    return ByteBuffer.allocate(Long.BYTES).putLong(hash).array();
  }

  /** Digits and small letters, which repeat every eight characters (E10). */
  private static String seededString(Arguments a) {
    if (a.integer(0) < 1) {
      throw new CelFailure("the length must be positive");
    }
    a.budget().text(a.integer(0));
    ByteBuffer words = ByteBuffer.wrap(sha256(a, 1));
    var text = new StringBuilder();
    for (int i = 0; i < a.integer(0); i++) {
      int word = words.getInt(i % 8 * Integer.BYTES);
      text.append(Character.forDigit(Integer.remainderUnsigned(word, 36), 36));
    }
    return text.toString();
  }
}
