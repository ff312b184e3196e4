package dev.jackdaw.e2e.faults;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Carries out changes, on the model first and then on the cluster. */
record Users(Rig rig, Model model, Outsiders outsiders, Fleet fleet) {
  void install(Kind kind) {
    create(Key.definitionOf(kind), model.blueprint(kind).definition(kind));
  }

  void launchFleet() {
    create(Fleet.DEFINITION, fleet.definition());
    if (!Waits.until(Waits.PATIENCE, () -> rig.admin().list(Kind.FLEET).isPresent())) {
      throw new Violation(Violation.Rule.CONVERGES, "the kind Fleet is not served");
    }
    Fleet.instances().forEach(instance -> create(Key.of(Kind.FLEET, instance), instance));
  }

  void make(Change change) {
    if (change instanceof Change.Create(var instance, _)) {
      awaitGone(instance);
    }
    rig.history().add("user", change);
    rig.history().count("changes by users and strangers");
    switch (change) {
      case Change.Create(var instance, var spec) -> {
        model.ask(instance, Optional.of(spec));
        create(instance, instance.blank().set("spec", spec.toJson()));
      }
      case Change.Edit(var instance, var spec) -> {
        model.ask(instance, Optional.of(spec));
        edit(instance, Json.object().set("spec", spec.toJson()));
      }
      case Change.Delete(var instance) -> deleteInstance(instance);
      case Change.Redefine(var kind, var blueprint) -> {
        model.define(kind, blueprint);
        edit(Key.definitionOf(kind), blueprint.definition(kind));
      }
      case Change.Roll(var good) -> edit(Fleet.DEFINITION, fleet.roll(good));
      case Change.Reinstall(var kind) -> reinstall(kind);
      case Change.Squat(var instance, var spec, var dice) ->
          pick(model.blueprint(instance.kind()).children(instance, spec), dice)
              .ifPresent(key -> outsiders.takeName(key, dice < 500));
      case Change.DeleteChild(var instance, var dice) ->
          pick(model.children(instance), dice).ifPresent(outsiders::deleteChild);
      case Change.EditChild(var instance, var dice) ->
          pick(model.children(instance), dice).ifPresent(outsiders::editChild);
      case Change.Tune(var instance) -> outsiders.tune(Blueprint.tunedChildOf(instance));
      case Change.StrangersLeave(var quarters) -> outsiders.leave(quarters);
    }
    rig.traffic().note("a user's change");
  }

  private void reinstall(Kind kind) {
    delete(Key.definitionOf(kind));
    Model.INSTANCES.stream()
        .filter(instance -> instance.kind() == kind && model.spec(instance).isPresent())
        .forEach(this::deleteInstance);
    awaitGone(Key.definitionOf(kind));
    install(kind);
  }

  private void deleteInstance(Key instance) {
    model.ask(instance, Optional.empty());
    delete(instance);
  }

  private void create(Key key, JsonNode object) {
    if (rig.admin().create(key, object).isEmpty()) {
      throw new Violation(Violation.Rule.CONVERGES, key + " could not be created");
    }
  }

  private void edit(Key key, JsonNode patch) {
    if (rig.admin().patch(key, patch).isEmpty()) {
      throw vanished(key);
    }
  }

  private void delete(Key key) {
    rig.admin()
        .delete(key, Metadata.of(rig.admin().get(key).orElseThrow(() -> vanished(key))).uid());
  }

  private void awaitGone(Key key) {
    if (!Waits.until(Waits.PATIENCE, () -> rig.admin().get(key).isEmpty())) {
      throw new Violation(Violation.Rule.CONVERGES, key + " was deleted and is still there");
    }
  }

  private static Violation vanished(Key key) {
    return new Violation(Violation.Rule.KEEPS_WANTED, key.toString());
  }

  private static Optional<Key> pick(List<Child> children, int dice) {
    return children.isEmpty()
        ? Optional.empty()
        : Optional.of(children.get(dice % children.size()).key());
  }
}
