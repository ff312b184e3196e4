package dev.jackdaw.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretsAndJobsTest {
  @Test
  void theManualsExamplePassesItsTestAndLint(@TempDir Path folder) throws IOException {
    String page = Files.readString(Golden.ROOT.resolve("docs/guides/secrets-and-jobs.md"));
    for (MatchResult block :
        Pattern.compile("(?ms)^```yaml\n# (\\S+)\n(.*?)^```").matcher(page).results().toList()) {
      Files.writeString(folder.resolve(block.group(1)), block.group(2));
    }
    Transcript run = Transcript.of("test", folder.toString());
    assertThat(run.stderr()).as(run.stdout()).contains("1 test passed");
    assertThat(Transcript.of("lint", folder.resolve("definition.yaml").toString()).stdout())
        .isEmpty();
  }
}
