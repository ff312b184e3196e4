package dev.jackdaw.controller.queue;

/** How a pass ended, for those who count. */
public enum Ending {
  DONE,
  AGAIN_NOW,
  AGAIN_LATER,
  /** It reported a failure on its object, or a request that it could not do without failed. */
  FAILED,
  BUG;

  static Ending of(Next next) {
    return switch (next.trigger()) {
      case EVENT -> DONE;
      case BACK_OFF -> FAILED;
      case DELAY -> next.delay().isZero() ? AGAIN_NOW : AGAIN_LATER;
    };
  }

  public boolean isError() {
    return this == FAILED || this == BUG;
  }
}
