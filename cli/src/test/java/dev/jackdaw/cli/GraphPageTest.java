package dev.jackdaw.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jackdaw.sandbox.Chromium;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens the page in a real browser, inside a frame whose parent clicks and reports. */
class GraphPageTest {
  private static final String DRIVER =
      """
      <iframe src="graph.html" width="1200" height="800"></iframe>
      <pre id="seen"></pre>
      <script>
        const frame = document.querySelector('iframe');
        frame.onload = async () => {
          const page = frame.contentDocument;
          const note = label => seen.textContent += `== ${label}\\n${page.querySelector('aside').innerText}\\n`;
          note('nothing');
          for (const id of ['server', 'settings']) {
            const box = [...page.querySelectorAll('svg a')].find(a => a.textContent.startsWith(id)).getBoundingClientRect();
            const moved = new Promise(done => frame.contentWindow.onhashchange = done);
            page.elementFromPoint(box.x + 9, box.y + 9).dispatchEvent(new MouseEvent('click', {bubbles: true}));
            await moved;
            note(id);
          }
          seen.textContent += `== elements ${page.querySelectorAll('script, img').length}`;
        };
      </script>
      """;

  @TempDir Path folder;

  @Test
  void selectingAResourceShowsItsTemplateAndItsEdgesAsText() throws Exception {
    String browser = System.getenv("JACKDAW_CHROMIUM_BIN");
    assumeTrue(browser != null, "JACKDAW_CHROMIUM_BIN does not name a Chromium");
    String definition =
        Files.readString(Golden.ROOT.resolve("cli/src/test/golden/shop/definition.yaml"))
            .replace("mode: plain", "mode: '</pre><img src=x><script>1</script>'");
    Files.writeString(
        folder.resolve("graph.html"),
        Transcript.in(folder, definition, "graph", "-", "-o", "html").stdout());
    Path driver = Files.writeString(folder.resolve("driver.html"), DRIVER);

    var command =
        new ProcessBuilder(
            browser,
            "--allow-file-access-from-files",
            "--user-data-dir=" + folder.resolve("profile"),
            "--virtual-time-budget=20000",
            "--dump-dom",
            driver.toUri().toString());
    command.command().addAll(1, Chromium.flags());
    Process process = command.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    String dom;
    try (var output = process.inputReader()) {
      dom = output.readAllAsString();
    }
    process.waitFor();

    String[] seen =
        dom.substring(dom.indexOf("id=\"seen\""), dom.indexOf("<script>")).split("== ", -1);
    assertThat(seen).hasSize(5);
    assertThat(seen[1]).contains("Select a resource").doesNotContain("kind:");
    assertThat(seen[2])
        .contains("kind: Deployment", "Reads database", "env[0].value: ${database.spec.clusterIP}")
        .doesNotContain("Select a resource", "kind: ConfigMap");
    assertThat(seen[3])
        .contains("kind: ConfigMap", "Read by server", "&lt;img src=x&gt;")
        .doesNotContain("kind: Deployment");
    assertThat(seen[4]).startsWith("elements 0");
  }
}
