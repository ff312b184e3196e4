package dev.jackdaw.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** The function in {@code src/test/function}, running. */
record Puppet(Program program, int port) implements AutoCloseable {
  static final String BUNDLE = Checkout.read("e2e/src/test/resources/crossplane/bundle.yaml");

  static Puppet start(String... flags) {
    var command =
        new ProcessBuilder(
            System.getenv("JACKDAW_NODE_BIN"), System.getenv("JACKDAW_TEST_FUNCTION"));
    command.command().addAll(List.of(flags));
    Program program = Program.start("function", command);
    Eventually.eventually(() -> assertThat(program.stdout()).as(program.stderr()).contains("\n"));
    return new Puppet(
        program, Integer.parseInt(program.stdout().lines().findFirst().orElseThrow()));
  }

  static String xr(String name, String spec) {
    return "{apiVersion: test.jackdaw.dev/v1, kind: Bundle, metadata: {name: %s}, spec: {%s}}"
        .formatted(name, spec);
  }

  /** The bundle's Composition under another name. */
  static String composition(String name) {
    return BUNDLE.split("---\n", -1)[1].replace("name: bundle", "name: " + name);
  }

  String flag() {
    return "--function=puppet=127.0.0.1:" + port;
  }

  @Override
  public void close() {
    program.close();
  }
}
