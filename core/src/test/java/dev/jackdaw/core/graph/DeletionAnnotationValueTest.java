package dev.jackdaw.core.graph;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class DeletionAnnotationValueTest {
  @Test
  void aNearMissKeepsTheObject() {
    assertThat(List.of("Orphaned", "ORPHAN", "Orphanned", "Oprhaned", "orfaned", " Orphaned\n"))
        .allMatch(DeletionAnnotation::keeps);
  }

  @Test
  void anyOtherValueDoesNot() {
    assertThat(List.of("", "Delete", "Delte", "Other", "Retain", "${orphan}", "${orphaned.x}"))
        .noneMatch(DeletionAnnotation::keeps);
  }
}
