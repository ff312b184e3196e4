package dev.jackdaw.kube.discovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CachedDocumentsTest {
  @Test
  void aDocumentIsReusedUntilItLacksTheAnswer() {
    var documents = serving(Duration.ZERO, "old", "new");

    assertThat(documents.lookUp("v1", Optional::of)).contains("old");
    assertThat(documents.lookUp("v1", Optional::of)).contains("old");
    assertThat(documents.lookUp("v1", text -> Optional.of(text).filter("new"::equals))).isPresent();
    assertThat(documents.changes()).isEqualTo(1);
  }

  @Test
  void aDocumentThatIsFetchedTooEarlyExpiresButIsStillRefreshed() {
    var documents = serving(Duration.ofDays(1), "old", "new", "newer");

    assertThat(documents.lookUp("v1", Optional::of)).contains("old");
    assertThat(documents.lookUp("v1", Optional::of)).contains("new");
    documents.refresh();

    assertThat(documents.changes()).isEqualTo(2);
  }

  @Test
  void aFailedRefreshKeepsTheDocument() {
    var documents = serving(Duration.ZERO, "only");
    assertThat(documents.lookUp("v1", Optional::of)).contains("only");

    assertThatThrownBy(documents::refresh).isInstanceOf(NoSuchElementException.class);

    assertThat(documents.lookUp("v1", Optional::of)).contains("only");
    assertThat(documents.changes()).isZero();
  }

  /** Each fetch takes the next text, and fails when there is none left. */
  private static CachedDocuments<String> serving(Duration settlesIn, String... texts) {
    var left = new ArrayDeque<>(List.of(texts));
    return new CachedDocuments<>(_ -> left.remove(), System.nanoTime() + settlesIn.toNanos());
  }
}
