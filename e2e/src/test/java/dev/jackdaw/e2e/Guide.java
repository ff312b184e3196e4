package dev.jackdaw.e2e;

import static dev.jackdaw.e2e.Eventually.atLength;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A page of the manual, followed one section at a time. A {@code sh} block must succeed, a {@code
 * console} block must print what it shows, and a {@code diff} block edits {@code definition.yaml}.
 */
final class Guide {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+)\n(.*?)^```");

  private final Deque<String> sections = new ArrayDeque<>();
  private final Path folder;
  private final Path bin;
  private final Path kubeconfig;

  Guide(String page, Path folder, Path bin, Path kubeconfig) throws IOException {
    this.folder = folder;
    this.bin = bin;
    this.kubeconfig = kubeconfig;
    Pattern.compile("(?m)^## ")
        .splitAsStream(Checkout.read(page))
        .filter(BLOCK.asPredicate())
        .forEach(sections::add);
    Path launcher =
        Files.writeString(
            bin.resolve("jackdaw"),
            "#!/bin/sh\nexec '%s' \"$@\"\n"
                .formatted(String.join("' '", Program.jackdaw().command())));
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
  }

  /** Follows the next section, which must have this title. Commands are tried until they work. */
  void follow(String title) throws IOException {
    assertThat(sections.getFirst()).startsWith(title + "\n");
    for (MatchResult block : BLOCK.matcher(sections.removeFirst()).results().toList()) {
      String text = block.group(2);
      switch (block.group(1)) {
        case "diff" -> edit(text);
        case "sh" -> atLength(() -> run(text));
        case "console" -> {
          for (String exchange : text.substring("$ ".length()).split("(?m)^\\$ ", -1)) {
            String[] parts = exchange.split("\n", 2);
            atLength(() -> assertThat(run(parts[0])).as(parts[0]).isEqualTo(parts[1]));
          }
        }
        default -> throw new AssertionError("A block cannot be followed: " + block.group());
      }
    }
  }

  void assertFollowed() {
    assertThat(sections).isEmpty();
  }

  private void edit(String diff) throws IOException {
    Path file = folder.resolve("definition.yaml");
    String text = Checkout.read(file);
    assertThat(text).containsOnlyOnce(without("+", diff));
    Files.writeString(file, text.replace(without("+", diff), without("-", diff)));
  }

  private static String without(String sign, String diff) {
    return diff.lines()
        .filter(line -> !line.startsWith(sign))
        .map(line -> line.substring(1) + "\n")
        .collect(joining());
  }

  private String run(String commands) {
    var shell =
        new ProcessBuilder("bash", "-ec", "exec 2>&1\n" + commands).directory(folder.toFile());
    shell.environment().put("KUBECONFIG", kubeconfig.toString());
    shell.environment().put("KUBECACHEDIR", bin.resolve("cache").toString());
    shell
        .environment()
        .merge(
            "PATH", bin + ":" + System.getenv("JACKDAW_K8S_BIN"), (old, ours) -> ours + ":" + old);
    Program program = Program.start("guide", shell);
    int status = program.awaitExit();
    assertThat(status).as("%s%n%s", commands, program.stdout()).isZero();
    return program.stdout();
  }
}
