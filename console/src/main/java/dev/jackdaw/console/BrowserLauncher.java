package dev.jackdaw.console;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** Opens a link in the user's browser. */
public final class BrowserLauncher {
  private BrowserLauncher() {}

  /**
   * Every user of a machine can read a process's arguments. So the browser is given a file that
   * only this user can read, and the file holds the link.
   */
  public static void open(URI link) throws IOException {
    Path page = Files.createTempFile("jackdaw-console-", ".html");
    page.toFile().deleteOnExit();
    Files.writeString(
        page,
        """
      <!doctype html>
      <meta http-equiv="refresh" content="0; url=%1$s">
      <title>Jackdaw</title>
      <a href="%1$s">Open the console</a>
      """
            .formatted(link));
    boolean isMac = System.getProperty("os.name", "").startsWith("Mac");
    new ProcessBuilder(isMac ? "open" : "xdg-open", page.toString())
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.DISCARD)
        .start()
        .getOutputStream()
        .close();
  }
}
