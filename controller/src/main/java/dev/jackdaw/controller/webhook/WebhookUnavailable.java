package dev.jackdaw.controller.webhook;

/** The webhook cannot be offered. The message says why, and what to do. */
public final class WebhookUnavailable extends RuntimeException {
  private static final long serialVersionUID = 1;

  WebhookUnavailable(String message) {
    super(message);
  }
}
