package dev.jackdaw.core.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import dev.jackdaw.core.schema.Crds;
import dev.jackdaw.core.schema.KindSchema;
import dev.jackdaw.sandbox.Kubectl;
import dev.jackdaw.sandbox.Sandbox;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

@Tag("cluster")
class ObjectCheckTest {
  private static final String PROBES = "/apis/admission.example.com/v1/namespaces/default/probes";

  private static KindSchema kind;

  @BeforeAll
  static void installTheKind() throws IOException {
    try (var in = ObjectCheckTest.class.getResourceAsStream("probe-crd.yaml")) {
      String crd = new String(in.readAllBytes(), UTF_8);
      Sandbox.shared().install(crd);
      kind = Crds.kinds(Yaml.parse(crd).getFirst()).getFirst();
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "objects.txt", delimiterString = "=>", quoteCharacter = '`')
  void answersAsTheApiServerDoes(String fields, String blamed) {
    Document object =
        Oracle.read(
            "{apiVersion: admission.example.com/v1, kind: Probe, metadata: {name: p}, %s}"
                .formatted(fields));

    Kubectl.Result server = Oracle.dryRun(PROBES, object.root());
    ObjectCheck ours = ObjectCheck.of(object.root(), kind);

    assertThat(server.succeeded()).as("the server: %s", server.stderr()).isEqualTo(blamed == null);
    assertThat(Oracle.underlined(ours.errors(), object))
        .as("the server: %s", server.stderr())
        .isEqualTo(blamed == null ? List.of() : List.of(blamed));
    if (server.succeeded()) {
      assertThat(ours.stored().path("spec")).isEqualTo(Json.parse(server.stdout()).path("spec"));
    }
  }
}
