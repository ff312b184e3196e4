package dev.jackdaw.authoring.diff;

import java.util.Locale;

/** What would happen, the gravest first. */
public enum Action {
  DELETE("delete"),
  REPLACE("replace"),
  HOLD_DELETE("hold the deletion of"),
  HOLD_REPLACE("hold the replacement of"),
  REFUSE("refuse to take over"),
  ADOPT("adopt"),
  BREAK("breaking change to"),
  INVALID("would not validate"),
  FAIL("would fail on"),
  REJECT("the API server would reject"),
  RELEASE("release"),
  WAIT("cannot yet apply"),
  CREATE("create"),
  UPDATE("update"),
  PATCH("patch"),
  RELABEL("relabel"),
  DEFINE("change");

  private final String words;

  Action(String words) {
    this.words = words;
  }

  /** A held deletion is still a deletion to a script that looks for those. */
  public String id() {
    return name().replace("HOLD_", "").toLowerCase(Locale.ROOT);
  }

  /** Whether it waits for approval. */
  boolean isHeld() {
    return this == HOLD_DELETE || this == HOLD_REPLACE;
  }

  String words() {
    return words;
  }
}
