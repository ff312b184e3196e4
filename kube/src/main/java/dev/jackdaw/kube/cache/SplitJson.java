package dev.jackdaw.kube.cache;

import com.google.common.collect.MapMaker;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * A large object's JSON, with its long strings cut out. All caches share one copy of each such
 * string, so a child that copies a file from its instance or from a reference adds no memory.
 *
 * @param rest the JSON, with a {@link #GAP} for each of the strings
 * @param length of the whole JSON
 */
record SplitJson(PackedJson rest, List<PackedJson> strings, int length) implements StoredJson {
  /** A string that is held apart costs a few hundred bytes of bookkeeping. */
  private static final int LONG_STRING = 2 << 10;

  /** JSON never has this byte, because it escapes control characters. */
  private static final byte GAP = 0;

  /** Each string by its SHA-256, for as long as anything uses it. */
  private static final Map<HashCode, PackedJson> STRINGS = new MapMaker().weakValues().makeMap();

  /** Takes ownership of {@code json}, which is the object's text. */
  static StoredJson of(ObjectNode object, byte[] json) {
    var rest = new ByteArrayOutputStream();
    var strings = new ArrayList<PackedJson>();
    int copied = 0;
    for (int start = 0; start < json.length; ) {
      int end = json[start] == '"' ? endOfString(json, start) : start + 1;
      if (end - start >= LONG_STRING) {
        rest.write(json, copied, start - copied);
        rest.write(GAP);
        strings.add(shared(object, strings.size(), Arrays.copyOfRange(json, start, end)));
        copied = end;
      }
      start = end;
    }
    if (strings.isEmpty()) {
      return PackedJson.of(object, json);
    }
    rest.write(json, copied, json.length - copied);
    return new SplitJson(
        PackedJson.of(object, rest.toByteArray()), List.copyOf(strings), json.length);
  }

  @Override
  public byte[] json() {
    byte[] around = rest.json();
    ByteBuffer json = ByteBuffer.allocate(length);
    int copied = 0;
    for (PackedJson string : strings) {
      int gap = copied;
      while (around[gap] != GAP) {
        gap++;
      }
      json.put(around, copied, gap - copied).put(string.json());
      copied = gap + 1;
    }
    return json.put(around, copied, around.length - copied).array();
  }

  @Override
  public List<PackedJson> pieces() {
    var pieces = new ArrayList<>(rest.pieces());
    strings.forEach(string -> pieces.addAll(string.pieces()));
    return pieces;
  }

  /** Just past the quote that closes the one at {@code start}. */
  private static int endOfString(byte[] json, int start) {
    int at = start + 1;
    while (json[at] != '"') {
      at += json[at] == '\\' ? 2 : 1;
    }
    return at + 1;
  }

  private static PackedJson shared(ObjectNode object, int position, byte[] string) {
    return STRINGS.computeIfAbsent(
        Hashing.sha256().hashBytes(string), _ -> PackedJson.ofString(object, position, string));
  }
}
