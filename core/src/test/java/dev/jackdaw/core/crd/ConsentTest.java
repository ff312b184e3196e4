package dev.jackdaw.core.crd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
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
}
