package dev.jackdaw.controller.webhook;

/** A request that gets an HTTP error. The message quotes nothing from any object. */
final class RefusedReview extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int status;

  RefusedReview(int status, String message) {
    super(message);
    this.status = status;
  }
}
