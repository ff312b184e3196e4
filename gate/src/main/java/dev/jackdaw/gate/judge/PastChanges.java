package dev.jackdaw.gate.judge;

import dev.jackdaw.authoring.lint.SecretInputs;
import dev.jackdaw.core.admission.ObjectCheck;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.schema.ObjectRef;
import dev.jackdaw.core.simulate.SimulatedObject;
import dev.jackdaw.core.simulate.Trees;
import dev.jackdaw.gate.calibration.Calibrator;
import dev.jackdaw.gate.policy.CannotDecide;
import dev.jackdaw.gate.policy.Policy;
import dev.jackdaw.gate.policy.Question;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns a file of labelled changes into just what the gate would have sent for each. */
public final class PastChanges {
  private final Document file;
  private final Policy policy;
  private final ChangeSet changeSet;
  private final List<List<String>> secretInputs;
  private final Findings mistakes = new Findings();

  private PastChanges(Document file, Policy policy, ChangeSet changeSet) {
    this.file = file;
    this.policy = policy;
    this.changeSet = changeSet;
    secretInputs = SecretInputs.of(policy.api(), changeSet.newer());
  }

  /** Throws {@link CannotDecide} if one has a mistake. */
  public static List<Calibrator.Labelled> in(Document file, Policy policy, ChangeSet changeSet) {
    var reader = new PastChanges(file, policy, changeSet);
    var names = new HashSet<String>();
    var changes = new ArrayList<Calibrator.Labelled>();
    for (int i = 0; i < file.root().path("changes").size(); i++) {
      FieldPath at = FieldPath.of("changes").index(i);
      if (!names.add(Json.text(at.key("name").in(file.root())))) {
        reader.mistakes.error(
            Code.INVALID_NAME, new Place.Value(at.key("name")), "another change has this name");
      }
      reader.read(at).ifPresent(changes::add);
    }
    CannotDecide.check(file, reader.mistakes.errors());
    return changes;
  }

  private Optional<Calibrator.Labelled> read(FieldPath at) {
    JsonNode change = at.in(file.root());
    JsonNode instance = merged(file.root().at("/base/instance"), change.path("instance"));
    Subject.Version now = version(instance, at.key("instance"));
    Optional<Subject.Version> previous =
        change
            .optional("previous")
            .map(edit -> version(merged(instance, edit), at.key("previous")));
    JsonNode context = merged(file.root().at("/base/context"), change.path("context"));
    report(policy.mistakesInContext(context), at.key("context"));
    if (mistakes.hasErrors()) {
      return Optional.empty();
    }
    var subject = new Subject(now, previous, List.of(now.object()));
    var facts = new Facts(policy, subject, context, changeSet);
    var labels = new HashMap<String, Boolean>();
    for (String name : change.path("labels").propertyNames()) {
      Optional<Question> question =
          policy.questions().stream().filter(one -> one.name().equals(name)).findFirst();
      if (question.isEmpty()) {
        mistakes.error(
            Code.UNKNOWN_IDENTIFIER,
            new Place.Key(at.key("labels").key(name)),
            "the policy has no question `%s`".formatted(name));
      } else if (facts.applies(question.get())) {
        labels.put(name, change.path("labels").path(name).booleanValue());
      }
    }
    return Optional.of(
        new Calibrator.Labelled(
            Json.text(change.path("name")),
            new OutboundFilter(secretInputs, changeSet.secrets(), List.of(subject), context)
                .stateOf(facts),
            labels));
  }

  private Subject.Version version(JsonNode written, FieldPath at) {
    ObjectNode home =
        SimulatedObject.named(new ObjectRef(policy.api().type(), changeSet.namespace(), "unnamed"));
    ObjectCheck check = ObjectCheck.of(merged(home, written), policy.api().kind());
    report(check.errors(), at);
    return new Subject.Version(policy.api(), (ObjectNode) check.stored(), false);
  }

  private void report(List<Diagnostic> errors, FieldPath at) {
    for (Diagnostic error : errors) {
      var place = new Place.Value(at.resolve(error.at().path()));
      mistakes.error(new Diagnostic(error.code(), place, error.message(), error.hint()));
    }
  }

  private static JsonNode merged(JsonNode base, JsonNode edit) {
    return Trees.patch(base, edit.isObject() ? edit : Json.object()).deepCopy();
  }
}
