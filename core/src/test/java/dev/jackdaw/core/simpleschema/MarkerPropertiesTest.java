package dev.jackdaw.core.simpleschema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import java.util.List;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class MarkerPropertiesTest {
  record Written(String key, String value, String text) {}

  @Property(seed = "1", tries = 500)
  void markersReadBackAsTheyWereWritten(@ForAll("markers") List<Written> written) {
    String text = "string |" + written.stream().map(Written::text).collect(Collectors.joining());
    var findings = new Findings();

    List<Marker> read = MarkerParser.parse(new Declaration(text, FieldPath.of("f")), findings);

    assertThat(findings.errors()).isEmpty();
    assertThat(read.stream().map(marker -> List.of(marker.key(), marker.value())))
        .isEqualTo(written.stream().map(marker -> List.of(marker.key(), marker.value())).toList());
  }

  @Property(seed = "2", tries = 3000)
  void anyDeclarationGivesASchemaOrAMistakeInsideIt(@ForAll("soup") String declaration) {
    ObjectNode schema = Json.object();
    schema.putObject("spec").put("f", declaration);
    var findings = new Findings();

    JsonNode field = SimpleSchema.toOpenApi(schema, FieldPath.ROOT, findings).at("/properties/f");

    assertThat(field.has("type") || findings.hasErrors()).isTrue();
    for (Diagnostic error : findings.errors()) {
      if (error.at() instanceof Place.Within(_, var start, var end)) {
        assertThat(start).isBetween(0, end - 1);
        assertThat(end).isLessThanOrEqualTo(declaration.length());
      }
    }
  }

  @Provide
  Arbitrary<List<Written>> markers() {
    Arbitrary<String> keys = Arbitraries.strings().alpha().ofMinLength(1).ofMaxLength(6);
    Arbitrary<String> values =
        Arbitraries.strings().withChars("ab \t\n\"\\'|=[]{}é").ofMaxLength(12);
    Arbitrary<String> gaps = Arbitraries.of(" ", "  ", "\n", "\t");
    return Combinators.combine(keys, values, gaps)
        .as((key, value, gap) -> new Written(key, value, gap + key + "=" + write(value)))
        .list()
        .ofMinSize(1)
        .ofMaxSize(5);
  }

  @Provide
  Arbitrary<String> soup() {
    Arbitrary<String> types =
        Arbitraries.of("", "string |", "integer|", "float |", "[]string |", "object |", "map[");
    Arbitrary<String> pieces =
        Arbitraries.of(
            "string",
            "[]",
            "map[string]",
            "|",
            " ",
            "\n",
            "=",
            "\"",
            "\\",
            "[",
            "]",
            "{",
            "}",
            ",",
            "(",
            "*",
            "1",
            "-",
            "e",
            ".",
            "true",
            "null",
            "99999999999999999999",
            "\ud83d",
            " default=",
            " enum=",
            " pattern=",
            " minimum=",
            " minLength=",
            " listType=",
            " listMapKey=",
            " required=",
            " validation=");
    return Combinators.combine(types, pieces.list().ofMaxSize(10))
        .as((type, rest) -> type + String.join("", rest));
  }

  private static String write(String value) {
    return value.matches("[ab'|=é\\\\]+")
        ? value
        : '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
