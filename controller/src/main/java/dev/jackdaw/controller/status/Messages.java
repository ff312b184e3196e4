package dev.jackdaw.controller.status;

import dev.jackdaw.core.diagnostic.Diagnostic;
import java.util.List;

/** Wording that the conditions of every kind share. */
public final class Messages {
  private static final int MAX_ITEMS = 20;
  private static final int MAX_ITEM_LENGTH = 1500;

  private Messages() {}

  /** The items on one line, cut so that no input can make a status too large to store. */
  public static String list(List<String> items) {
    List<String> shown = items.stream().limit(MAX_ITEMS).map(Messages::shortened).toList();
    int rest = items.size() - shown.size();
    return String.join("; ", shown) + (rest == 0 ? "" : "; and %s more".formatted(rest));
  }

  public static String errors(List<Diagnostic> errors) {
    return list(errors.stream().map(Diagnostic::describe).toList());
  }

  private static String shortened(String item) {
    return item.codePointCount(0, item.length()) <= MAX_ITEM_LENGTH
        ? item
        : item.substring(0, item.offsetByCodePoints(0, MAX_ITEM_LENGTH)) + "...";
  }
}
