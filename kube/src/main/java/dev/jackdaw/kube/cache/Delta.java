package dev.jackdaw.kube.cache;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Describes bytes by their differences from similar bytes, in linear time. Deflate with a preset
 * dictionary would do the same, but it looks back only 32 KiB.
 *
 * <p>A delta is the target's length, followed by pieces. Each piece has a count and that many new
 * bytes, and then the length and the offset of a run that is copied from the base.
 */
final class Delta {
  /** Runs are found by blocks of this many bytes, which is as many as a {@code long} holds. */
  private static final int BLOCK = Long.BYTES;

  private Delta() {}

  static byte[] between(byte[] base, byte[] target) {
    int[] blocks = blocksOf(base);
    var delta = new ByteArrayOutputStream(256);
    writeNumber(delta, target.length);
    int described = 0;
    long window = 0;
    for (int end = 1; end <= target.length; end++) {
      window = slide(window, target[end - 1]);
      int start = end - BLOCK;
      int from = blocks[slotOf(window, blocks)] - BLOCK;
      if (start < described || from < 0 || base[from] != target[start]) {
        continue;
      }
      int differsAt = Arrays.mismatch(base, from, base.length, target, start, target.length);
      int length = differsAt < 0 ? target.length - start : differsAt;
      if (length < BLOCK) {
        continue;
      }
      end = start + length;
      while (start > described && from > 0 && base[from - 1] == target[start - 1]) {
        start--;
        from--;
      }
      writeNumber(delta, start - described);
      delta.write(target, described, start - described);
      writeNumber(delta, end - start);
      writeNumber(delta, from);
      described = end;
    }
    writeNumber(delta, target.length - described);
    delta.write(target, described, target.length - described);
    return delta.toByteArray();
  }

  static byte[] apply(byte[] base, byte[] delta) {
    ByteBuffer pieces = ByteBuffer.wrap(delta);
    byte[] target = new byte[readNumber(pieces)];
    int filled = 0;
    while (true) {
      int count = readNumber(pieces);
      pieces.get(target, filled, count);
      filled += count;
      if (!pieces.hasRemaining()) {
        return target;
      }
      int length = readNumber(pieces);
      System.arraycopy(base, readNumber(pieces), target, filled, length);
      filled += length;
    }
  }

  /** A hash table of where each block of the base ends. An empty slot holds zero. */
  private static int[] blocksOf(byte[] base) {
    int[] blocks = new int[2 * Integer.highestOneBit(base.length / BLOCK + 1)];
    ByteBuffer bytes = ByteBuffer.wrap(base);
    for (int end = BLOCK; end <= base.length; end += BLOCK) {
      blocks[slotOf(bytes.getLong(end - BLOCK), blocks)] = end;
    }
    return blocks;
  }

  private static long slide(long window, byte next) {
    return (window << Byte.SIZE) | (next & 0xFF);
  }

  /** Fibonacci hashing, whose top bits depend on every byte of the block. */
  private static int slotOf(long block, int[] table) {
    return (int) ((block * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(table.length - 1));
  }

  /** Seven bits in each byte. The top bit says that more follow. */
  private static void writeNumber(ByteArrayOutputStream out, int number) {
    int rest = number;
    for (; rest > 0x7F; rest >>>= 7) {
      out.write(rest | 0x80);
    }
    out.write(rest);
  }

  private static int readNumber(ByteBuffer in) {
    int number = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = in.get();
      number |= (next & 0x7F) << shift;
      if (next >= 0) {
        return number;
      }
    }
  }
}
