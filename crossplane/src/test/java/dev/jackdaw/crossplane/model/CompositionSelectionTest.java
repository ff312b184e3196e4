package dev.jackdaw.crossplane.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class CompositionSelectionTest {
  private static final List<Composition> COMPOSITIONS =
      List.of(
          composition("b", "App", "tier: gold", 0),
          composition("a", "App", "", 0),
          composition("0", "Db", "tier: gold", 0));
  private static final List<Composition> REVISIONS =
      List.of(
          composition("r1", "App", "channel: stable", 1),
          composition("r3", "App", "channel: dev", 3),
          composition("r2", "App", "channel: stable", 2));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                               | ''                                | a
      compositionSelector: {matchLabels: {tier: gold}} | defaultCompositionRef: {name: a}  | b
      compositionSelector: {matchLabels: {tier: tin}}  | defaultCompositionRef: {name: a}  |
      ''                                               | defaultCompositionRef: {name: b}  | b
      compositionRef: {name: a}                        | defaultCompositionRef: {name: b}  | a
      compositionRef: {name: a}                        | enforcedCompositionRef: {name: b} | b
      compositionRef: {name: "0"}                      | ''                                |
      compositionRef: {name: gone}                     | ''                                |
      """)
  void selectsAComposition(String machinery, String xrdSpec, String expected) {
    assertThat(
            CompositionSelection.ofComposition(xr(machinery), map(xrdSpec), COMPOSITIONS)
                .selected()
                .map(Composition::name))
        .isEqualTo(Optional.ofNullable(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      compositionRevisionRef: {name: r1}                                    | '' | r3
      compositionRevisionSelector: {matchLabels: {channel: stable}}         | '' | r2
      compositionRevisionSelector: {matchLabels: {channel: beta}}           | '' |
      compositionUpdatePolicy: Manual                                       | '' | r3
      compositionUpdatePolicy: Manual, compositionRevisionRef: {name: r1}   | '' | r1
      compositionUpdatePolicy: Manual, compositionRevisionRef: {name: gone} | '' |
      compositionRevisionRef: {name: r1} | defaultCompositionUpdatePolicy: Manual | r1
      ''                                 | defaultCompositionRevisionSelector: {matchLabels: {channel: stable}} | r2
      compositionRevisionRef: {name: r1} | defaultCompositionRevisionSelector: {matchLabels: {channel: stable}} | r3
      """)
  void selectsARevision(String machinery, String xrdSpec, String expected) {
    Xr xr = xr(machinery).withDefaultSelector(map(xrdSpec));
    assertThat(
            CompositionSelection.ofRevision(xr, map(xrdSpec), REVISIONS)
                .selected()
                .map(Composition::name))
        .isEqualTo(Optional.ofNullable(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                               | a  | r1
      compositionRef: {name: b}                        | b  | ''
      compositionSelector: {matchLabels: {tier: gold}} | '' | ''
      resourceRefs: []                                 | '' | ''
      """)
  void aReplaceKeepsTheChoicesThatItDoesNotContradict(
      String machinery, String composition, String revision) {
    Xr xr =
        xr(machinery)
            .withWipedChoices(map("compositionRef: {name: a}, compositionRevisionRef: {name: r1}"));
    assertThat(xr.compositionName()).isEqualTo(composition);
    assertThat(Json.text(xr.machinery().at("/compositionRevisionRef/name"))).isEqualTo(revision);
  }

  @Test
  void anEditIssuesARevisionAndUndoingItRenumbersTheOldOne() {
    Composition first = composition("a", "App", "edition: first", 0);
    Composition second = composition("a", "App", "edition: second", 0);
    Composition one = first.revisionToIssue(List.of()).orElseThrow();
    Composition two = second.revisionToIssue(List.of(one)).orElseThrow();
    Composition again = first.revisionToIssue(List.of(one, two)).orElseThrow();
    assertThat(List.of(one, two, again)).map(Composition::revision).containsExactly(1L, 2L, 3L);
    assertThat(again.name()).isEqualTo(one.name()).isNotEqualTo(two.name());
    assertThat(second.revisionToIssue(List.of(one, two))).isEmpty();
  }

  @Test
  void aCompositionForAnotherVersionRunsOnlyWhereItIsNamed() {
    Xr named = xr("compositionRef: {name: a}");
    Xr unnamed = xr("");
    Composition first = COMPOSITIONS.get(1);
    String before = first.pipelineHashFor(named);
    List.of(named, unnamed).forEach(xr -> xr.object().put("apiVersion", "example.com/v2"));

    assertThat(CompositionSelection.ofComposition(named, map(""), COMPOSITIONS).selected())
        .contains(first);
    assertThat(CompositionSelection.ofComposition(unnamed, map(""), COMPOSITIONS).selected())
        .isEmpty();
    assertThat(before).isEqualTo(first.pipelineHash()).isNotEqualTo(first.pipelineHashFor(named));
  }

  private static Xr xr(String machinery) {
    return new Xr(
        map(
            "apiVersion: example.com/v1, kind: App, spec: {crossplane: {%s}}"
                .formatted(machinery)));
  }

  private static Composition composition(String name, String kind, String labels, int revision) {
    return new Composition(
        map(
            "metadata: {name: '%s', labels: {%s}}, spec: {revision: %s, compositeTypeRef: {apiVersion: example.com/v1, kind: %s}}"
                .formatted(name, labels, revision, kind)));
  }

  private static ObjectNode map(String fields) {
    return (ObjectNode) Yaml.parse("{" + fields + "}").getFirst();
  }
}
