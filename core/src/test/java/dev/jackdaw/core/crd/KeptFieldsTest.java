package dev.jackdaw.core.crd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.crd.KeptFields.Reader;
import dev.jackdaw.core.crd.KeptFields.Use;
import dev.jackdaw.core.document.Yaml;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class KeptFieldsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          PREVIOUS | a: {type: string} | b: {type: string} | a: {type: string}, b: {type: string} |
          PREVIOUS | a: {type: array, items: {type: object, properties: {x: {type: string}}}} | a: {type: array, items: {type: object}} | a: {type: array, items: {type: object, properties: {x: {type: string}}}} |
          RUNNING  | a: {type: string} | a: {type: integer, minimum: 1} | a: {x-kubernetes-preserve-unknown-fields: true} |
          PREVIOUS | a: {type: string} | a: {type: integer} | a: {type: integer} | spec.a changed type
          RUNNING  | a: {type: integer} | a: {type: number} | a: {type: number} |
          RUNNING  | a: {type: object, additionalProperties: {type: string}} | a: {type: object, properties: {x: {type: string}}} | a: {x-kubernetes-preserve-unknown-fields: true} |
          RUNNING  | a: {type: object, x-kubernetes-preserve-unknown-fields: true} | a: {type: object, properties: {x: {type: string}}} | a: {x-kubernetes-preserve-unknown-fields: true} |
          RUNNING  | a: {type: string} | a: {type: string, default: x} | a: {type: string} |
          PREVIOUS | a: {type: string} | a: {type: string, default: x} | a: {type: string, default: x} | spec.a gained a default
          RUNNING  | a: {type: string, default: x} | a: {type: string, default: z} | a: {type: string, default: z} |
          STABLE   | a: {type: string, default: x} | a: {type: string, default: z, enum: [z]} | a: {type: string, default: x} |
          STABLE   | a: {type: string, default: x} | a: {type: integer, default: 1} | a: {x-kubernetes-preserve-unknown-fields: true, default: x} |
          """)
  void aCrdKeepsWhatARevisionNeedsAndStillKnowsWhatWasDeclared(
      Use use, String old, String declared, String kept, String lost) {
    Reader reader = Reader.of(crd(old), use);

    ObjectNode widened = KeptFields.keptFor(List.of(reader), crd(declared));

    assertThat(widened.path("spec")).isEqualTo(crd(kept).path("spec"));
    assertThat(KeptFields.areIn(widened)).isEqualTo(!kept.equals(declared));
    assertThat(KeptFields.keptFor(List.of(reader), widened)).isEqualTo(widened);
    assertThat(KeptFields.keptFor(List.of(), widened)).isEqualTo(crd(declared));
    assertThat(CrdUpdate.plan(widened, crd(declared)).differs()).isFalse();
    assertThat(KeptFields.lostTo(reader.instanceSchema(), new CrdVersions(widened).hub(), widened))
        .isEqualTo(lost == null ? List.of() : List.of(lost));
  }

  private static ObjectNode crd(String fields) {
    return (ObjectNode)
        Yaml.parse(
                """
                metadata: {name: apps.example.com}
                spec:
                  versions:
                    - name: v1
                      schema: {openAPIV3Schema: {properties: {spec: {type: object, properties: {%s}}}}}
                """
                    .formatted(fields))
            .getFirst();
  }
}
