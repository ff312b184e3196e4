package dev.jackdaw.controller.definition;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DependentsTest {
  @Test
  void aKeyGivesEachOfItsDefinitionsOnceUntilItIsForgotten() {
    var dependents = new Dependents<String>();
    dependents.add("shop", "Widget");
    dependents.add("shop", "Widget");
    dependents.add("shop", "Gadget");
    dependents.add("blog", "Widget");
    assertThat(dependents.of("Widget")).containsExactlyInAnyOrder("shop", "blog");
    assertThat(dependents.of("Gadget")).containsExactly("shop");

    dependents.forget("shop");
    assertThat(dependents.of("Widget")).containsExactly("blog");
    assertThat(dependents.of("Gadget")).isEmpty();
  }
}
