package dev.jackdaw.core.crd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.document.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.ObjectNode;

class ConsentTest {
  private static final Consent BOTH = Consent.to("shops.kro.run", List.of("a went", "b went"));

  @Test
  void aValueStandsForOneSetOfChangesToOneKind() {
    assertThat(BOTH)
        .isEqualTo(Consent.to("shops.kro.run", List.of("b went", "a went")))
        .isNotEqualTo(Consent.to("shops.kro.run", List.of("a went")))
        .isNotEqualTo(Consent.to("shops.kro.run", List.of("a went", "b went", "c went")))
        .isNotEqualTo(Consent.to("carts.kro.run", List.of("a went", "b went")));
  }

  @Test
  void twoChangesOfOneKeywordHaveDifferentValues() {
    assertThat(update("v1", "{a: {multipleOf: 2}}", "v1", "{a: {multipleOf: 4}}").consent())
        .isNotEqualTo(update("v1", "{a: {multipleOf: 4}}", "v1", "{a: {multipleOf: 8}}").consent());
  }

  /** Users keep values in Git, so a release that words any change anew must fail here. */
  @Test
  void theValueOfEveryKindOfChangeIsTheSameInEveryRelease() {
    String before =
        """
        {removed: {}, type: {type: string}, items: {items: {}}, enum: {enum: [a, b]}, bounds: {maximum: 9},
         nullable: {nullable: true}, open: {x-kubernetes-preserve-unknown-fields: true}, limited: {},
         object: {required: [defaulted], properties: {optional: {}, defaulted: {default: a}}}}
        """;
    String after =
        """
        {type: {type: integer}, items: {}, enum: {enum: [a]}, bounds: {maximum: 8, minimum: 1}, nullable: {}, open: {},
         limited: {enum: [a], pattern: a, multipleOf: 2, x-kubernetes-validations: [{rule: self > 0}]},
         object: {required: [defaulted, optional, added], properties: {optional: {}, defaulted: {}, added: {}}}}
        """;
    CrdUpdate ofHub = update("v1", before, "v2", after);
    ObjectNode wanted = crd("v2", "{}");
    wanted.withArray("/spec/versions").add(crd("v1", "{}").at("/spec/versions/0"));
    wanted.withObject("/spec/versions/1").put("storage", false);
    CrdUpdate ofPrevious = CrdUpdate.plan(crd("v1", "{a: {}}"), wanted);

    assertThat(ofHub.breaking()).hasSize(16);
    assertThat(ofPrevious.breaking()).containsExactly("in v1, a was removed");
    assertThat(ofHub.consent().value()).isEqualTo("change-05513b72f005");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true | true
          VALUE | true
          change-000000000000, VALUE | true
          change-000000000000 | false
          VALUE0 | false
          True | false
          '' | false
          """)
  void onlyTrueOrItsOwnValueGivesIt(String annotation, boolean isGiven) {
    ObjectNode definition = Json.object();
    definition
        .withObject("/metadata/annotations")
        .put(CrdUpdate.ALLOW_BREAKING, annotation.replace("VALUE", BOTH.value()));

    assertThat(BOTH.isGivenBy(Metadata.of(definition))).isEqualTo(isGiven);
  }

  private static CrdUpdate update(String from, String before, String to, String after) {
    return CrdUpdate.plan(crd(from, before), crd(to, after), CrdComparison.CONSERVATIVE);
  }

  private static ObjectNode crd(String version, String fields) {
    String yaml =
        """
        {spec: {group: kro.run, names: {plural: shops},
                versions: [{name: %s, served: true, storage: true, schema: {openAPIV3Schema: {properties: %s}}}]}}
        """
            .formatted(version, fields);
    return (ObjectNode) Yaml.parse(yaml).getFirst();
  }
}
