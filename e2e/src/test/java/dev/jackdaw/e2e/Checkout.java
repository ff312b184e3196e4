package dev.jackdaw.e2e;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files of the checkout under test. */
public final class Checkout {
  private Checkout() {}

  public static Path path(String relative) {
    return Path.of(System.getProperty("jackdaw.root"), relative);
  }

  public static String read(String relative) {
    return read(path(relative));
  }

  public static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
