package dev.jackdaw.lsp;

import dev.jackdaw.authoring.test.Suite;
import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.KroKinds;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;

/** What a document is, as far as the document itself can tell. An instance is among the others. */
enum Role {
  DEFINITION,
  GRAPH,
  TEST,
  POLICY,
  OTHER;

  static Role of(Document document) {
    JsonNode root = document.root();
    if (ApiKind.of(root).equals(KroKinds.DEFINITION.kind())) {
      return DEFINITION;
    }
    if (Graphs.isGraph(root)) {
      return GRAPH;
    }
    if (root.has("apiVersion") || root.has("kind")) {
      return OTHER;
    }
    // Other tools name their files *.test.yaml too, and have lists of tests.
    if (Suite.isTestFile(Path.of(document.file()))
        && (root.has("instance")
            || root.path("tests").valueStream().anyMatch(test -> test.has("instance"))
            || (root.path("version").isInt() && root.size() <= 3))) {
      return TEST;
    }
    return root.path("guards").has("kind") || root.path("guards").has("group") ? POLICY : OTHER;
  }
}
