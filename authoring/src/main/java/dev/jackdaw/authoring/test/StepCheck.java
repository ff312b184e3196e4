package dev.jackdaw.authoring.test;

import dev.jackdaw.authoring.report.Words;
import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Graphs;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.admission.ShapeCheck;
import dev.jackdaw.core.definition.Compilation;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.ApiKind;
import dev.jackdaw.core.schema.Catalog;
import dev.jackdaw.core.schema.Schema;
import dev.jackdaw.core.simulate.Trees;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;

/** Checks a test's steps against its definition, since a misspelt id or field could not fail. */
record StepCheck(Api api, Set<String> removed, Catalog kinds, List<Problem> problems) {
  static List<Problem> of(TestCase test, Catalog kinds) {
    var problems = new ArrayList<Problem>();
    Optional<Api> api = test.api();
    var removed = new HashSet<String>();
    for (LocatedValue step : test.steps()) {
      LocatedValue expect = step.key("expect");
      if (api.filter(Api::isGraphKind).isPresent()
          && step.key("edit").isPresent()
          && !expect.key("rejected").isPresent()) {
        JsonNode edited = Trees.patch(api.get().definition(), step.key("edit").value());
        api.get().graph().nodes().forEach(node -> removed.add(node.id()));
        api = Graphs.compile(edited, kinds);
        if (api.isEmpty()) {
          problems.addAll(mistakesIn(edited, step.key("edit"), kinds));
          return problems;
        }
        api.get().graph().nodes().forEach(node -> removed.remove(node.id()));
      }
      BiConsumer<LocatedValue, String> refuse =
          (part, why) -> {
            if (part.isPresent()) {
              problems.add(part.problemOfName(Code.INVALID_VALUE, why, Optional.empty()));
            }
          };
      refuse.accept(
          step.key("edit").key("status"),
          "a test cannot edit an instance's status, because the controller writes it");
      if (expect.value().size() > 1
          || step.key("observe").isPresent()
          || step.key("provide").isPresent()) {
        refuse.accept(
            expect.key("rejected"),
            "a rejected edit changes nothing, so this step cannot observe or expect anything else");
      }
      test.kind()
          .schema()
          .property("status")
          .ifPresent(status -> problems.addAll(unfit(expect.key("status"), status, "the status")));
      if (api.isPresent()) {
        refuse.accept(
            step.key("provide"),
            "`provide` is only for XRs; to supply an external reference, put its id under `observe`");
        new StepCheck(api.get(), removed, kinds, problems).checkIds(step);
      } else {
        refuse.accept(
            expect.key("excluded"),
            "`excluded` does not apply to a Composition's pipeline; use `absent`");
        step.key("observe").entries().values().stream()
            .filter(state -> !state.value().isObject())
            .forEach(state -> refuse.accept(state, "this takes a map of the object's fields"));
      }
    }
    LocatedValue last = test.steps().getLast();
    if (!last.key("expect").isPresent()) {
      problems.add(
          last.problem(
              Code.MISSING_FIELD,
              "the test's last step expects nothing",
              Optional.of("add `expect`")));
    }
    return problems;
  }

  /** Why a Graph that a test gives, or edits, does not compile. */
  static List<Problem> mistakesIn(JsonNode graph, LocatedValue at, Catalog kinds) {
    return Graphs.compilationOf(graph, kinds) instanceof Compilation.Rejected rejected
        ? rejected.errors().stream()
            .map(
                error ->
                    at.problem(error.code(), "the Graph does not compile: " + error.describe()))
            .toList()
        : List.of();
  }

  private void checkIds(LocatedValue step) {
    LocatedValue expect = step.key("expect");
    for (LocatedValue state : step.key("observe").entries().values()) {
      node(state).ifPresent(node -> checkObserved(node, state));
    }
    expect.key("excluded").items().forEach(this::node);
    for (LocatedValue objects : expect.key("objects").entries().values()) {
      rendered(objects).ifPresent(node -> checkExpected(node, objects));
    }
    for (LocatedValue id : expect.key("absent").items()) {
      if (!removed.contains(id.text()) && rendered(id).filter(Node::isDef).isPresent()) {
        String message = "`%s` is a def, and never has an object".formatted(id.text());
        problems.add(
            id.problem(Code.INVALID_VALUE, message, Optional.of("list it under `excluded`")));
      }
    }
    expect.key("waiting").items().forEach(this::node);
    expect.key("failed").entries().values().forEach(this::node);
  }

  private void checkObserved(Node node, LocatedValue state) {
    JsonNode value = state.value();
    if (node.awaitsKind() && !value.isNull()) {
      String message =
          "`%s` cannot be observed, since no schema is known for %s"
              .formatted(node.id(), node.type().kind());
      problems.add(
          state.problem(Code.INVALID_VALUE, message, Optional.of("pass its CRD with --crds PATH")));
      return;
    }
    boolean fits =
        switch (node.form()) {
          case SINGLE -> value.isObject();
          case COLLECTION -> state.oneOrMany().stream().allMatch(item -> item.value().isObject());
          case EXTERNAL, PATCH -> value.isObject() || value.isNull();
          case DEF, DEF_COLLECTION, NESTED -> false;
          case EXTERNAL_COLLECTION, PATCH_COLLECTION ->
              value.isArray()
                  && value.valueStream().allMatch(item -> !Metadata.of(item).name().isEmpty());
        };
    String wanted =
        switch (node.form()) {
          case SINGLE -> "a map of its fields";
          case COLLECTION -> "a map of fields for all its objects, or a list with one for each";
          case DEF, DEF_COLLECTION, NESTED -> "no observation, since it is a def";
          case EXTERNAL, PATCH -> "a map of its fields, or null if it does not exist";
          case EXTERNAL_COLLECTION, PATCH_COLLECTION ->
              "a list of objects, each with a `metadata.name`";
        };
    checkObjects(node, state, fits, wanted);
  }

  private void checkExpected(Node node, LocatedValue objects) {
    boolean fits =
        objects.value().isArray() == node.form().isList()
            && objects.oneOrMany().stream().allMatch(one -> one.value().isObject());
    String wanted =
        node.form().isList() ? "a list, with a map for each of its objects" : "a map of its fields";
    checkObjects(node, objects, fits, wanted);
  }

  private void checkObjects(Node node, LocatedValue objects, boolean fits, String wanted) {
    if (!fits) {
      problems.add(
          objects.problem(Code.TYPE_MISMATCH, "`%s` takes %s".formatted(node.id(), wanted)));
      return;
    }
    if (node.isDef()) {
      checkValueNames(node, objects);
      return;
    }
    ApiKind kind = node.type().kind();
    for (LocatedValue one : objects.oneOrMany()) {
      kinds
          .find(kind)
          .ifPresent(found -> problems.addAll(unfit(one, found.schema(), "a " + kind.kind())));
    }
  }

  private void checkValueNames(Node def, LocatedValue expected) {
    Collection<String> names =
        def.form() == Node.Form.NESTED
            ? api.manifestPathOf(def)
                .key("nodes")
                .in(api.definition())
                .valueStream()
                .map(member -> Json.text(member.path("id")))
                .toList()
            : api.manifestPathOf(def).in(api.definition()).propertyNames();
    for (LocatedValue values : expected.oneOrMany()) {
      for (String name : values.value().propertyNames()) {
        if (!names.contains(name)) {
          String message = "the def `%s` has no value `%s`".formatted(def.id(), name);
          problems.add(
              values
                  .key(name)
                  .problemOfName(Code.UNKNOWN_FIELD, message, Spelling.hint(name, names)));
        }
      }
    }
  }

  private static List<Problem> unfit(LocatedValue part, Schema schema, String subject) {
    boolean isExpected = part.path().steps().contains(new FieldPath.Key("expect"));
    JsonNode value = isExpected ? Match.withoutOperators(part.value()) : part.value();
    return Problem.allIn(part.document(), ShapeCheck.partial(value, schema, part.path(), subject));
  }

  private Optional<Node> rendered(LocatedValue at) {
    Optional<Node> node = node(at);
    if (node.isPresent() && node.get().form().isExternal()) {
      String message = "`%s` is a reference, and renders no object".formatted(node.get().id());
      problems.add(at.problemOfName(Code.INVALID_VALUE, message, Optional.empty()));
      return Optional.empty();
    }
    return node;
  }

  /** The resource that an entry of a map names by its key, or an item of a list by its text. */
  private Optional<Node> node(LocatedValue at) {
    String id = at.path().steps().getLast() instanceof FieldPath.Key(var key) ? key : at.text();
    Optional<Node> node = api.node(id);
    if (node.isEmpty()) {
      List<String> ids = api.graph().nodes().stream().map(Node::id).toList();
      Optional<String> hint =
          Spelling.hint(id, ids).or(() -> Optional.of("its resources are: " + Words.some(ids, 12)));
      String message = "the definition %s has no resource `%s`".formatted(api.name(), id);
      problems.add(at.problemOfName(Code.UNKNOWN_IDENTIFIER, message, hint));
    }
    return node;
  }
}
