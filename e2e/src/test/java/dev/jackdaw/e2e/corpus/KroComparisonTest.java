package dev.jackdaw.e2e.corpus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.jackdaw.core.crd.CrdUpdate;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.definition.Compilation.Accepted;
import dev.jackdaw.core.definition.Compilation.Rejected;
import dev.jackdaw.core.definition.SpecHash;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.KroVersion;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.e2e.corpus.Batch.Member;
import dev.jackdaw.e2e.corpus.Verdict.Outcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.JsonNode;

/** Holds the compiler to the real kro: the same verdict, CRD, order and hash, or a listed fault. */
class KroComparisonTest {
  @TestFactory
  Stream<DynamicTest> theCorpus() {
    return Corpus.sources().stream()
        .map(
            source ->
                dynamicTest(
                    source,
                    () -> {
                      Batch batch = Corpus.load(source);
                      assertThat(disagreements(batch, Verdicts.on(batch))).isEmpty();
                    }));
  }

  @Test
  void theRules() throws IOException {
    Batch batch = Rules.batch();
    Map<String, Verdict> verdicts = Verdicts.on(batch);
    List<String> found = disagreements(batch, verdicts);
    verdicts.forEach(
        (name, verdict) -> {
          String phrase = Json.text(Rules.named(name).path("phrase"));
          if (!verdict.message().contains(phrase)) {
            found.add(
                "%s: kro does not say `%s` but %s".formatted(name, phrase, verdict.message()));
          }
        });
    assertThat(found).isEmpty();
  }

  private static List<String> disagreements(Batch batch, Map<String, Verdict> verdicts) {
    var found = new ArrayList<String>();
    var onlyOurKinds = new HashSet<ApiKind>();
    batch
        .compile()
        .forEach(
            (member, ours) -> {
              Verdict kro = verdicts.get(member.origin());
              List<String> own =
                  kro.outcome() == Outcome.ACTIVE
                      ? againstActive(member, ours, kro)
                      : againstRefused(member, ours, kro, onlyOurKinds);
              own.forEach(line -> found.add(member.origin() + ": " + line));
            });
    return found;
  }

  private static List<String> againstRefused(
      Member member, Compilation ours, Verdict kro, Set<ApiKind> onlyOurKinds) {
    if (!(ours instanceof Accepted accepted)) {
      return List.of();
    }
    onlyOurKinds.add(accepted.graph().instanceType().kind());
    boolean explained =
        !ours.refusedBy(KroVersion.V0_9).isEmpty()
            || !Collections.disjoint(member.uses(), onlyOurKinds);
    return explained ? List.of() : List.of("no fault explains kro's refusal: " + kro.message());
  }

  private static List<String> againstActive(Member member, Compilation ours, Verdict kro) {
    if (ours instanceof Rejected rejected) {
      return rejected.errors().stream().map(Diagnostic::describe).toList();
    }
    var accepted = (Accepted) ours;
    var found = new ArrayList<String>();
    ours.refusedBy(KroVersion.V0_9).forEach(note -> found.add("kro does not refuse " + note));
    expectSame("hash", SpecHash.of(member.rgd().path("spec")), kro.hash(), found);

    List<Node> nodes = accepted.graph().nodes();
    List<String> order = Json.texts(kro.status().path("topologicalOrder"));
    JsonNode faultyOrder = Rules.named(member.origin()).path("kroOrders");
    if (faultyOrder.isArray()) {
      expectSame("order", Json.texts(faultyOrder), order, found);
    } else {
      expectSame("order", nodes.stream().map(Node::id).toList(), order, found);
      expectSame("dependencies", edges(nodes), edges(kro.status()), found);
    }

    CrdUpdate takeover = CrdUpdate.plan(kro.crd(), accepted.crd());
    found.addAll(takeover.breaking());
    found.addAll(takeover.tightening());
    found.addAll(
        CrdDifferences.between(accepted.crd().path("metadata"), takeover.spec(), kro.crd()));
    return found;
  }

  private static Set<String> edges(List<Node> nodes) {
    return nodes.stream()
        .flatMap(node -> node.dependencies().stream().map(on -> node.id() + "<-" + on))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Set<String> edges(JsonNode status) {
    var edges = new TreeSet<String>();
    for (JsonNode resource : status.path("resources")) {
      for (JsonNode on : resource.path("dependencies")) {
        edges.add(Json.text(resource.path("id")) + "<-" + Json.text(on.path("id")));
      }
    }
    return edges;
  }

  private static void expectSame(String what, Object ours, Object kros, List<String> found) {
    if (!ours.equals(kros)) {
      found.add("%s: ours %s, kro's %s".formatted(what, ours, kros));
    }
  }
}
