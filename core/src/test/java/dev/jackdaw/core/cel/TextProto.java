package dev.jackdaw.core.cel;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.cel.value.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A message in protobuf's text format. A scalar is a message with only its bytes. */
record TextProto(Map<String, List<TextProto>> fields, Bytes scalar) {
  private static final Pattern TOKEN =
      Pattern.compile(
          "#.*+|\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|\\[[^]]*+]|[{}<>]|[\\w.+-]++");
  private static final Pattern CHARACTER =
      Pattern.compile(
          "\\\\(?:[0-7]{1,3}|x\\p{XDigit}{1,2}|u\\p{XDigit}{4}|U\\p{XDigit}{8}|.)|[^\\\\]++");

  static TextProto parse(String text) {
    return message(
        TOKEN
            .matcher(text)
            .results()
            .map(MatchResult::group)
            .filter(token -> !token.startsWith("#"))
            .collect(Collectors.toCollection(ArrayDeque::new)));
  }

  List<TextProto> all(String name) {
    return fields.getOrDefault(name, List.of());
  }

  boolean has(String name) {
    return fields.containsKey(name);
  }

  TextProto get(String name) {
    return all(name).getFirst();
  }

  String text() {
    return new String(scalar.array(), UTF_8);
  }

  private static TextProto message(Deque<String> tokens) {
    var fields = new LinkedHashMap<String, List<TextProto>>();
    for (String name = tokens.poll(); name != null && !"}>".contains(name); name = tokens.poll()) {
      String first = tokens.remove();
      fields
          .computeIfAbsent(name, _ -> new ArrayList<>())
          .add(
              "{<".contains(first)
                  ? message(tokens)
                  : new TextProto(Map.of(), new Bytes(scalar(first, tokens))));
    }
    return new TextProto(fields, new Bytes(new byte[0]));
  }

  private static byte[] scalar(String first, Deque<String> tokens) {
    if (!isString(first)) {
      return first.getBytes(UTF_8);
    }
    var bytes = new ByteArrayOutputStream();
    tokens.push(first);
    while (isString(tokens.element())) {
      String quoted = tokens.remove();
      CHARACTER
          .matcher(quoted.substring(1, quoted.length() - 1))
          .results()
          .forEach(part -> bytes.writeBytes(unescape(part.group())));
    }
    return bytes.toByteArray();
  }

  private static boolean isString(String token) {
    return token.startsWith("\"") || token.startsWith("'");
  }

  private static byte[] unescape(String part) {
    if (!part.startsWith("\\")) {
      return part.getBytes(UTF_8);
    }
    char kind = part.charAt(1);
    if (Character.isDigit(kind)) {
      return new byte[] {(byte) Integer.parseInt(part.substring(1), 8)};
    }
    int control = "abfnrtv".indexOf(kind);
    return switch (kind) {
      case 'x' -> new byte[] {(byte) Integer.parseInt(part.substring(2), 16)};
      case 'u', 'U' -> Character.toString(Integer.parseInt(part.substring(2), 16)).getBytes(UTF_8);
      default -> new byte[] {(byte) (control < 0 ? kind : "\007\b\f\n\r\t\013".charAt(control))};
    };
  }
}
