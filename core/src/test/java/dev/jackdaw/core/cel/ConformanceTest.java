package dev.jackdaw.core.cel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.primitives.UnsignedLong;
import dev.jackdaw.core.cel.value.BuiltMap;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.CelMarker;
import dev.jackdaw.core.cel.value.TypeValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The CEL specification's own cases. Each passes, or is listed with the reason why it does not. */
class ConformanceTest {
  private static final Path CASES =
      Path.of(System.getProperty("jackdaw.root"), "../shared/conformance/cel");
  private static final Pattern PROTOBUF =
      Pattern.compile(
          "TestAllTypes|NestedTestAllTypes|google\\.protobuf\\.\\w+\\s*\\{|cel\\.expr\\.conformance");

  @Test
  void everyCasePassesOrIsListed() throws IOException {
    assumeTrue(Files.isDirectory(CASES), "the conformance cases are not at " + CASES);
    var failing = new TreeMap<String, String>();
    int applicable = 0;
    for (Map.Entry<String, TextProto> test : cases().entrySet()) {
      if (!usesProtobuf(test.getValue())) {
        applicable++;
        failureOf(test.getValue()).ifPresent(why -> failing.put(test.getKey(), why));
      }
    }
    System.out.printf(
        "CEL conformance: %d cases without protobuf messages, %d pass%n",
        applicable, applicable - failing.size());
    List<String> listed = Resource.lines("conformance-exceptions.txt");
    assertThat(applicable).isGreaterThan(1000);
    assertThat(failing.keySet()).as("listed cases that now pass").containsAll(listed);
    listed.forEach(failing::remove);
    assertThat(
            failing.entrySet().stream()
                .map(entry -> entry.getKey() + " ## " + entry.getValue() + "\n")
                .collect(Collectors.joining()))
        .isEmpty();
  }

  private static Map<String, TextProto> cases() throws IOException {
    var cases = new LinkedHashMap<String, TextProto>();
    try (var files = Files.newDirectoryStream(CASES, "*.textproto")) {
      for (Path path : files) {
        TextProto file = TextProto.parse(Files.readString(path));
        for (TextProto section : file.all("section")) {
          for (TextProto test : section.all("test")) {
            String name =
                Stream.of(file, section, test)
                    .map(part -> part.get("name").text().replace(' ', '_'))
                    .collect(Collectors.joining("/"));
            while (cases.putIfAbsent(name, test) != null) {
              name += "'";
            }
          }
        }
      }
    }
    return cases;
  }

  private static boolean usesProtobuf(TextProto test) {
    return PROTOBUF.matcher(test.get("expr").text()).find()
        || test.all("container").stream()
            .anyMatch(container -> container.text().matches("google.protobuf|cel.expr.*"))
        || test.all("bindings").stream()
            .anyMatch(binding -> binding.get("value").get("value").has("object_value"));
  }

  private static Optional<String> failureOf(TextProto test) {
    var variables = new HashMap<String, Object>();
    test.all("bindings")
        .forEach(
            binding ->
                variables.put(
                    binding.get("key").text(), valueOf(binding.get("value").get("value"))));
    Object actual = Bare.plain(Bare.run(test.get("expr").text(), variables));
    boolean passes =
        test.has("eval_error")
            ? actual instanceof CelFailure
                || (actual instanceof Bare.Rejected && test.has("disable_check"))
            : actual.equals(test.has("value") ? Bare.plain(valueOf(test.get("value"))) : true);
    return passes
        ? Optional.empty()
        : Optional.of(
            test.get("expr").text()
                + " ## "
                + (actual instanceof Bare.Rejected(var errors)
                    ? errors.getFirst().message()
                    : actual));
  }

  private static Object valueOf(TextProto value) {
    String kind = value.fields().keySet().iterator().next();
    TextProto content = value.get(kind);
    return switch (kind) {
      case "null_value" -> CelMarker.NULL;
      case "bool_value" -> Boolean.valueOf(content.text());
      case "int64_value" -> Long.decode(content.text());
      case "uint64_value" -> UnsignedLong.valueOf(content.text());
      case "double_value" ->
          Double.valueOf(
              content.text().replaceAll("(?i)inf(inity)?", "Infinity").replace("nan", "NaN"));
      case "string_value" -> content.text();
      case "bytes_value" -> content.scalar();
      case "type_value" -> new TypeValue(content.text());
      case "list_value" -> content.all("values").stream().map(ConformanceTest::valueOf).toList();
      case "map_value" -> {
        var map = new BuiltMap(Bare.budget());
        content
            .all("entries")
            .forEach(entry -> map.put(valueOf(entry.get("key")), valueOf(entry.get("value"))));
        yield map;
      }
      default -> throw new IllegalArgumentException(kind);
    };
  }
}
