package dev.jackdaw.sandbox;

/** The sandbox could not do what was asked. The message is written for the user. */
public final class SandboxException extends RuntimeException {
  private static final long serialVersionUID = 1;

  SandboxException(String message) {
    super(message);
  }

  SandboxException(String message, Throwable cause) {
    super(message, cause);
  }

  static SandboxException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new SandboxException("Interrupted while waiting for the sandbox.", cause);
  }
}
