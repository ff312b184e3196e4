package dev.jackdaw.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Types in one definition after another of a large workspace, and times {@code jackdaw lsp} from
 * each keystroke to its completions and to its diagnostics.
 */
record LspWorkload(Trial trial) {
  private static final String CORPUS =
      System.getenv().getOrDefault("JACKDAW_CORPUS", "../shared/corpus");

  /**
   * Outside a comment, an expression that reads the spec, of which a keystroke has typed group 1.
   */
  private static final Pattern TYPED = Pattern.compile("(?m)^([^#\\n]*\\$\\{schema\\.spec\\.)\\w+");

  private static final int KEYSTROKES_PER_FILE = 3;

  void measure() throws IOException {
    Path corpus = Contender.root().resolve(CORPUS).normalize();
    if (!Files.isDirectory(corpus)) {
      System.err.println(
          "  Left out: set JACKDAW_CORPUS to a folder of definitions and their CRDs.");
      return;
    }
    List<Path> files = definitionsIn(corpus);
    int count = Math.min(files.size(), trial.size() / 4);
    var opening = new ArrayList<Double>();
    var completion = new ArrayList<Double>();
    var diagnostics = new ArrayList<Double>();
    long launched = System.nanoTime();
    try (var server = new LspClient(corpus, trial.logs().resolve("lsp.log"))) {
      for (int i = 0; i < count; i++) {
        Path file = files.get(i * files.size() / count);
        String text = Files.readString(file);
        long start = i == 0 ? launched : System.nanoTime();
        server.open(file, text);
        server.awaitDiagnostics();
        opening.add(millisSince(start));
        List<MatchResult> places = TYPED.matcher(text).results().toList();
        for (int key = 0; key < KEYSTROKES_PER_FILE; key++) {
          MatchResult place = places.get(key * places.size() / KEYSTROKES_PER_FILE);
          String before = text.substring(0, place.end(1));
          start = System.nanoTime();
          server.change(before + text.substring(place.end()));
          if (server.complete(before).isEmpty()) {
            System.err.println("  Nothing to complete in " + file);
          }
          completion.add(millisSince(start));
          server.awaitDiagnostics();
          diagnostics.add(millisSince(start));

          // An expression that does not parse spares the linter, so the whole word is timed too.
          start = System.nanoTime();
          server.change(text);
          server.awaitDiagnostics();
          diagnostics.add(millisSince(start));
        }
        server.closeFile();
      }
      trial.note(
          "Language server: from launch to the first diagnostics (ms)", opening.removeFirst());
      note("opening a file", opening);
      note("completion", completion);
      note("diagnostics", diagnostics);
    }
  }

  private static List<Path> definitionsIn(Path corpus) throws IOException {
    var found = new ArrayList<Path>();
    try (Stream<Path> all = Files.walk(corpus)) {
      for (Path file : all.filter(one -> one.toString().matches(".*\\.ya?ml")).sorted().toList()) {
        String text = Files.readString(file);
        if (text.contains("kind: ResourceGraphDefinition") && TYPED.matcher(text).find()) {
          found.add(file);
        }
      }
    }
    return found;
  }

  private void note(String what, List<Double> millis) {
    List<Double> sorted = millis.stream().sorted().toList();
    for (int percent : List.of(50, 95)) {
      trial.note(
          "Language server: %s, p%d (ms)".formatted(what, percent),
          sorted.get(Math.ceilDiv(sorted.size() * percent, 100) - 1));
    }
  }

  private static double millisSince(long start) {
    return (System.nanoTime() - start) / 1e6;
  }
}
