package dev.jackdaw.gate.policy;

import java.util.Locale;

/** What the gate says about a change, the mildest first. */
public enum Verdict {
  ALLOW,
  REVIEW,
  BLOCK,
  UNDECIDED;

  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
