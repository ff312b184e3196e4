package dev.jackdaw.console.view;

import dev.jackdaw.core.schema.ObjectRef;

/** One open page's subject. The records that it renders are described for the page in api.js. */
public interface View {
  /**
   * Reads it afresh.
   *
   * @throws Refusal if there is no such thing
   */
  Record render();

  /** Whether a change to this object may change what was last rendered. Any thread may ask. */
  default boolean concerns(ObjectRef.Identity object) {
    return true;
  }
}
