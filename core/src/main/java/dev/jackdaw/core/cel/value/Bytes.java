package dev.jackdaw.core.cel.value;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** A byte string. Its array is never changed. */
@SuppressWarnings("ArrayRecordComponent") // Its equality is that of the contents.
public record Bytes(byte[] array) implements Comparable<Bytes> {
  /** Reads standard base64. Padding is optional but must be right, and line breaks are skipped. */
  public static Bytes fromBase64(String text) {
    try {
      return new Bytes(Base64.getDecoder().decode(text.replace("\n", "").replace("\r", "")));
    } catch (IllegalArgumentException _) {
      throw new CelFailure("the text is not base64");
    }
  }

  public Bytes concat(Bytes more) {
    return new Bytes(ByteBuffer.allocate(size() + more.size()).put(array).put(more.array).array());
  }

  public int size() {
    return array.length;
  }

  public String base64() {
    return Base64.getEncoder().encodeToString(array);
  }

  @Override
  public int compareTo(Bytes other) {
    return Arrays.compareUnsigned(array, other.array);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes that && Arrays.equals(array, that.array);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(array);
  }
}
