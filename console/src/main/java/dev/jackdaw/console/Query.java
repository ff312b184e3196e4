package dev.jackdaw.console;

import com.google.common.base.Splitter;
import dev.jackdaw.core.schema.DnsNames;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The parameters of a request. One that is missing is the empty string. */
record Query(Map<String, String> values) {
  private static final int LONGEST = 4096;

  /** Throws {@link IllegalArgumentException} with a sentence for the user. */
  static Query parse(@Nullable String raw) {
    if (raw != null && raw.length() > LONGEST) {
      throw new IllegalArgumentException(
          "The link is longer than %s characters.".formatted(LONGEST));
    }
    var values = new HashMap<String, String>();
    for (String pair : Splitter.on('&').split(Objects.requireNonNullElse(raw, ""))) {
      String[] parts = pair.split("=", 2);
      if (parts.length == 2) {
        values.putIfAbsent(parts[0], URLDecoder.decode(parts[1], StandardCharsets.UTF_8));
      }
    }
    return new Query(values);
  }

  String get(String name) {
    return values.getOrDefault(name, "");
  }

  String required(String name) {
    if (get(name).isEmpty()) {
      throw new IllegalArgumentException("The link has no %s.".formatted(name));
    }
    return get(name);
  }

  /** Empty for all namespaces, or for cluster scope. */
  String namespace() {
    String namespace = get("namespace");
    if (!namespace.isEmpty() && !DnsNames.isLabel(namespace)) {
      throw new IllegalArgumentException(
          "A namespace has at most 63 lower-case letters, digits and hyphens.");
    }
    return namespace;
  }

  int page() {
    String page = get("page");
    if (!page.matches("\\d{0,9}")) {
      throw new IllegalArgumentException("The page must be a number.");
    }
    return page.isEmpty() ? 1 : Integer.parseInt(page);
  }
}
