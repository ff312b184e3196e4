package dev.jackdaw.core.schema;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class KroNamesTest {
  private static final String LONG = "a".repeat(64);

  @Test
  void onlyANameThatFitsNoLabelIsHashed() {
    assertThat(KroNames.labelValue("a".repeat(63))).isEqualTo("a".repeat(63));
    assertThat(KroNames.labelValue(LONG)).isEqualTo("h-ffe054fe7ae0cb6dc65c3af9b61d5209f439851d");
  }

  @Test
  void aLongNameIsKnownByItsHashAndByItsShortenedForm() {
    String shortened = "a".repeat(52) + "-ffe054fe7a";
    assertThat(KroNames.isLabelValueOf(LONG, KroNames.labelValue(LONG))).isTrue();
    assertThat(KroNames.isLabelValueOf(LONG, shortened)).isTrue();
    assertThat(KroNames.isLabelValueOf(LONG + "a", shortened)).isFalse();
  }
}
