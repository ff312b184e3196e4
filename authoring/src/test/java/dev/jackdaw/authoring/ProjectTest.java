package dev.jackdaw.authoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jackdaw.api.Diagnostic;
import dev.jackdaw.api.InvalidProjectException;
import dev.jackdaw.api.Manifest;
import dev.jackdaw.api.Project;
import dev.jackdaw.api.RenderedInstance;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The Java API, from outside its package. */
class ProjectTest {
  private static final Path SHOP =
      Path.of(System.getProperty("jackdaw.root"), "cli/src/test/golden/shop");

  @Test
  void aGraphIsRenderedAsItsOwnInstance() {
    String graph =
        """
        apiVersion: kro.run/v1alpha1
        kind: Graph
        metadata: {name: site}
        spec: {nodes: [{id: note, template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${'a' + 'b'}"}}}]}
        """;

    var rendered = Project.builder().text("graph.yaml", graph).build().render().getFirst();

    assertThat(rendered.objects("note").getFirst().at("/metadata/name")).contains("ab");
    assertThat(rendered.instance().at("/status/conditions/0/type")).contains("Accepted");
  }

  @Test
  void itRendersAsFarAsWhatIsObservedAllows() {
    Project project = Project.read(SHOP);
    assertThat(project.diagnostics()).isEmpty();
    assertThat(project.crds()).map(Manifest::name).containsExactly("shops.example.com");

    RenderedInstance early = project.render().getFirst();
    assertThat(early.objects("server")).isEmpty();
    assertThat(early.waiting().get("server")).contains("database.spec.clusterIP");

    RenderedInstance later =
        project
            .render(
                "{apiVersion: v1, kind: Service, metadata: {name: books-db}, spec: {clusterIP: 10.0.0.7}}")
            .getFirst();
    Manifest server = later.objects("server").getFirst();
    assertThat(server.at("/spec/replicas")).contains(2L);
    assertThat(server.at("/spec/template/spec/containers/0/env/0"))
        .contains(Map.of("name", "DATABASE", "value", "10.0.0.7"));
    assertThat(server.at("/spec/paused")).isEmpty();
    assertThat(later.instance().at("/status/address")).contains("10.0.0.7");
    assertThat(later.assumptions()).hasSize(1);
    assertThatThrownBy(() -> later.objects("sever")).hasMessageContaining("no resource `sever`");
  }

  @Test
  void aMistakeIsADiagnosticAndStopsRendering() {
    Project project =
        Project.builder()
            .path(SHOP.resolve("definition.yaml"))
            .text(
                "mine",
                "apiVersion: example.com/v1\nkind: Shop\nmetadata: {name: a}\nspec: {owner: b, replica: 1}")
            .build();

    assertThat(project.diagnostics())
        .map(Diagnostic::toString)
        .containsExactly("mine:4:18: error[unknown-field]: `spec` has no field `replica`");
    assertThatThrownBy(project::render)
        .isInstanceOf(InvalidProjectException.class)
        .hasMessageStartingWith("mine:4:18");
    assertThatThrownBy(() -> Project.read(SHOP.resolve("absent")))
        .isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void noInternalTypeShowsThrough() {
    Stream<String> signatures =
        Stream.of(
                Project.class,
                Project.Builder.class,
                RenderedInstance.class,
                Manifest.class,
                Diagnostic.class,
                InvalidProjectException.class)
            .flatMap(
                type ->
                    Stream.concat(Stream.of(type.getMethods()), Stream.of(type.getConstructors())))
            .map(member -> member.toGenericString());

    assertThat(signatures)
        .isNotEmpty()
        .noneMatch(Pattern.compile("dev\\.jackdaw\\.(?!api)|tools\\.jackson").asPredicate());
  }
}
