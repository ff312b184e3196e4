package dev.jackdaw.e2e.corpus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.definition.Compilation.Accepted;
import dev.jackdaw.core.definition.Compilation.Rejected;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.KroVersion;
import dev.jackdaw.core.schema.ApiKind;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Needs no kro: the counts are those that kro 0.9.4 gave in {@link KroComparisonTest}. */
class CorpusTest {
  @Test
  void asManyArePortableAsKroActivates() {
    List<Batch> others =
        Corpus.sources().stream().filter(s -> !s.equals(Corpus.KROPATH)).map(Corpus::load).toList();
    assertThat(others.stream().mapToInt(batch -> batch.members().size()).sum()).isEqualTo(153);
    assertThat(others.stream().mapToInt(CorpusTest::portable).sum()).isEqualTo(122);

    Batch kropath = Corpus.load(Corpus.KROPATH);
    assertThat(kropath.members()).hasSize(101);
    assertThat(portable(kropath)).isEqualTo(10);
  }

  @Test
  void noDefinitionIsPastALimit() {
    assertThat(
            Corpus.sources().stream()
                .flatMap(source -> Corpus.load(source).compile().values().stream())
                .flatMap(
                    result ->
                        result instanceof Rejected rejected
                            ? rejected.errors().stream()
                            : Stream.<Diagnostic>empty()))
        .isNotEmpty()
        .noneMatch(error -> error.code() == Code.LIMIT_EXCEEDED);
  }

  private static int portable(Batch batch) {
    var onlyOurKinds = new HashSet<ApiKind>();
    int count = 0;
    for (var entry : batch.compile().entrySet()) {
      if (entry.getValue() instanceof Accepted(var graph, _, _)) {
        if (entry.getValue().refusedBy(KroVersion.V0_9).isEmpty()
            && Collections.disjoint(entry.getKey().uses(), onlyOurKinds)) {
          count++;
        } else {
          onlyOurKinds.add(graph.instanceType().kind());
        }
      }
    }
    return count;
  }
}
