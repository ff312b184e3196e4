package dev.jackdaw.crossplane.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;

/** The hash that Crossplane's names are made of. */
final class Sha256 {
  private Sha256() {}

  static String hex(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString();
  }
}
