package dev.jackdaw.core.cel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.cel.syntax.Scanner;
import dev.jackdaw.core.document.Json;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** The scanner finds exactly the expressions that a string was put together from. */
class ScannerPropertiesTest {
  private static final Arbitrary<String> CONTENT =
      Arbitraries.of("${", "}", "{", "$", "\"", "'", "\\", "a", " ", "😀")
          .list()
          .ofMaxSize(6)
          .map(parts -> String.join("", parts));

  @Provide
  Arbitrary<List<String>> contents() {
    return CONTENT.list().ofMinSize(1).ofMaxSize(4);
  }

  @Provide
  Arbitrary<String> plainText() {
    return CONTENT.filter(text -> !text.contains("${"));
  }

  @Provide
  Arbitrary<String> anyText() {
    return contents().map(parts -> String.join("", parts));
  }

  @Property(seed = "1", tries = 500)
  void quotedTextComesBackUnchanged(
      @ForAll("contents") List<String> contents, @ForAll("plainText") String between) {
    String text =
        contents.stream()
            .map(content -> "${{1: " + Json.NODES.stringNode(content) + "}[1]}")
            .collect(Collectors.joining(between));
    Trial trial = Trial.of(text);
    assertThat(trial.evaluate())
        .isEqualTo(new Evaluation.Value(Json.NODES.stringNode(String.join(between, contents))));
    assertThat(trial.faults()).isEmpty();
  }

  @Property(seed = "1", tries = 2000)
  void rangesAreDelimitedAndInOrder(@ForAll("anyText") String text, @ForAll Scanner scanner) {
    int done = 0;
    for (Scanner.Range range : scanner.scan(text).expressions()) {
      assertThat(text.substring(done, range.start())).endsWith("${");
      assertThat(text.charAt(range.end())).isEqualTo('}');
      done = range.end() + 1;
    }
  }
}
