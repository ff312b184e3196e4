package dev.jackdaw.e2e.faults;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.IntPredicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A kind that keeps moving to a new version, and retiring the old ones, while clients write. */
final class Kiosks implements Scenario {
  private static final Key DEFINITION = Key.definitionOf(Kind.KIOSK);
  private static final String CRD =
      "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/kiosks.apps.example.com";

  /** No change is dealt for it, so only a migration can move its client's entry. */
  static final Key IDLE = numbered(0);

  private final Rig rig;
  private final Users users;
  private final Map<Key, Values> kiosks = new ConcurrentSkipListMap<>();
  private final Set<Key> deleted = ConcurrentHashMap.newKeySet();
  private KioskVersions versions = KioskVersions.FIRST;

  /** What the clients of one kiosk have written. */
  private static final class Values {
    final Set<String> sizesEverSent = ConcurrentHashMap.newKeySet();
    final Map<Integer, Integer> extras = new TreeMap<>();
    int size;
  }

  Kiosks(Rig rig) {
    this.rig = rig;
    users = new Users(rig);
  }

  static Key numbered(int number) {
    return new Key(Kind.KIOSK, Key.KIOSKS, "kiosk" + number);
  }

  @Override
  public Set<String> namespaces() {
    return Set.of(Key.KIOSKS);
  }

  @Override
  public void install() {
    define();
    users.await("the kind is not served", () -> rig.admin().list(Kind.KIOSK).isPresent());
    make(new KioskChange.Create(IDLE, 1, 0));
  }

  @Override
  public void make(Change change) {
    switch ((KioskChange) change) {
      case KioskChange.Create(var kiosk, var version, var value) -> {
        kiosks.put(kiosk, new Values());
        preferring(version, one -> write(kiosk, one, KioskChange.Method.APPLY, value, ""));
      }
      case KioskChange.Write(var kiosk, var version, var method, var value) ->
          preferring(version, one -> readAndWrite(kiosk, one, method, value));
      case KioskChange.Delete(var kiosk) -> {
        deleted.add(kiosk);
        rig.admin().send("DELETE", path(kiosk, versions.hub()), "");
      }
      case KioskChange.Redefine(var next) -> {
        rig.history().count(next.hub() > versions.hub() ? "moves to a new version" : "retirements");
        versions = next;
        define();
        users.await(next + ": the hub is not served", () -> get(IDLE, next.hub()).isPresent());
      }
      case KioskChange.AwaitMigration() ->
          users.await(versions + " has not been reached", this::hasMigrated);
    }
    checkStoredVersions(crd());
  }

  private void define() {
    users.await(
        "the definition cannot be applied",
        () -> rig.admin().apply(DEFINITION.path(), versions.definition(), "git").isPresent());
  }

  /** Tries until it succeeds, at this version for as long as the CRD serves it. */
  private void preferring(int version, IntPredicate attempt) {
    users.await(
        "a kiosk cannot be written",
        () ->
            attempt.test(version)
                || (!namesIn(crd(), true).contains(KioskVersions.name(version))
                    && attempt.test(versions.hub())));
  }

  private boolean readAndWrite(Key kiosk, int version, KioskChange.Method method, int value) {
    Optional<JsonNode> read = get(kiosk, version);
    if (read.isEmpty()) {
      return false;
    }
    lossIn(kiosk, read.get(), version, Optional.of(value)).ifPresent(rig.history()::breach);
    return write(kiosk, version, method, value, read.get().toString());
  }

  private boolean write(Key kiosk, int version, KioskChange.Method method, int value, String read) {
    Values values = kiosks.get(kiosk);
    values.sizesEverSent.add(String.valueOf(value));
    ObjectNode body =
        method == KioskChange.Method.REPLACE ? (ObjectNode) Json.parse(read) : kiosk.blank();
    body.put("apiVersion", apiVersion(version)).set("spec", KioskVersions.spec(version, value));
    String path = path(kiosk, version);
    Optional<JsonNode> answer =
        switch (method) {
          case PATCH -> rig.admin().send("PATCH", path, body.toString());
          case REPLACE -> rig.admin().send("PUT", path, body.toString());
          case APPLY -> rig.admin().apply(path, body, "client" + version);
        };
    if (answer.isPresent()) {
      values.size = value;
      values.extras.put(version, value);
      rig.history()
          .count(version == versions.hub() ? "writes at a hub" : "writes at an old version");
    }
    return answer.isPresent();
  }

  /**
   * @param pending the value of a write that is being tried, and may have been stored already
   */
  private Optional<Violation> lossIn(
      Key kiosk, JsonNode object, int version, Optional<Integer> pending) {
    Values values = kiosks.get(kiosk);
    ObjectNode expected = KioskVersions.spec(version, values.size);
    expected.remove("extra" + version);
    Optional.ofNullable(values.extras.get(version))
        .ifPresent(extra -> expected.put("extra" + version, extra));
    JsonNode spec = object.path("spec");
    boolean isKept =
        Json.same(spec, expected)
            || pending
                .filter(value -> Json.same(spec, KioskVersions.spec(version, value)))
                .isPresent();
    return isKept
        ? Optional.empty()
        : Optional.of(
            new Violation(
                Violation.Rule.KEEPS_SPECS,
                "%s at v%s is %s, not %s".formatted(kiosk, version, spec, expected)));
  }

  private boolean hasMigrated() {
    JsonNode crd = crd();
    checkStoredVersions(crd);
    return namesIn(crd, false).equals(versions.listed())
        && namesIn(crd, true).equals(versions.served())
        && storedIn(crd).equals(List.of(KioskVersions.name(versions.hub())));
  }

  /** The CRD must have been read first, since a migration ends before it is recorded. */
  private void checkStoredVersions(JsonNode crd) {
    int oldestStored = storedIn(crd).stream().mapToInt(Kiosks::numberOf).min().orElseThrow();
    for (JsonNode entry : managersOf(get(IDLE, versions.hub()).orElse(Json.object()))) {
      if (Json.text(entry.path("manager")).startsWith("client")
          && numberOf(Json.text(entry.path("apiVersion"))) < oldestStored) {
        rig.history()
            .breach(
                new Violation(
                    Violation.Rule.MIGRATES_FIRST,
                    "storedVersions is %s, and %s has %s".formatted(storedIn(crd), IDLE, entry)));
      }
    }
  }

  @Override
  public void created(Key key, JsonNode object) {
    changed(key, object, object);
  }

  @Override
  public void changed(Key key, JsonNode before, JsonNode after) {
    String size = Json.text(after.at("/data/size"));
    if (key.kind() == Kind.CONFIG_MAP && !kiosks.get(kioskOf(key)).sizesEverSent.contains(size)) {
      rig.history()
          .breach(new Violation(Violation.Rule.KEEPS_VALUES, key + " has got the size " + size));
    }
  }

  /** No change of version gives a reason to delete or replace a child. */
  @Override
  public void deleted(Key key, JsonNode object) {
    if (!deleted.contains(kioskOf(key))) {
      new DeletionJudge(rig.ledger(), rig.history())
          .breach(Violation.Rule.KEEPS_WANTED, key, object);
    }
  }

  @Override
  public void inspect(Findings findings) {
    JsonNode crd = crd();
    checkStoredVersions(crd);
    String hub = KioskVersions.name(versions.hub());
    boolean hasPrevious = versions.oldest() < versions.hub();
    findings.expect(DEFINITION, "versions", namesIn(crd, false), versions.listed());
    findings.expect(DEFINITION, "served versions", namesIn(crd, true), versions.served());
    findings.expect(DEFINITION, "storedVersions", storedIn(crd), List.of(hub));
    findings.expect(
        DEFINITION,
        "conversion",
        Json.text(crd.at("/spec/conversion/strategy")),
        versions.oldestServed() < versions.hub() ? "Webhook" : "None");
    findings.expectCondition(DEFINITION, "Ready", true);
    if (hasPrevious) {
      findings.expectCondition(DEFINITION, "StorageMigrated", true);
    }
    findings.childrenIn(namespaces()).stream()
        .filter(key -> deleted.contains(kioskOf(key)))
        .forEach(findings::accountForLeftover);
    for (Key kiosk : kiosks.keySet()) {
      get(kiosk, versions.hub()).ifPresent(object -> findings.put(kiosk, object));
      if (findings.expectExistence(kiosk, !deleted.contains(kiosk))) {
        inspect(kiosk, findings);
      }
    }
  }

  private void inspect(Key kiosk, Findings findings) {
    String size = String.valueOf(kiosks.get(kiosk).size);
    for (int version = versions.oldestServed(); version <= versions.hub(); version++) {
      JsonNode object = get(kiosk, version).orElse(Json.object());
      lossIn(kiosk, object, version, Optional.empty()).ifPresent(findings::add);
      findings.expect(kiosk, "status.size", Json.text(object.at("/status/size")), size);
    }
    for (JsonNode entry : managersOf(findings.get(kiosk))) {
      if (numberOf(Json.text(entry.path("apiVersion"))) < versions.oldestServed()) {
        findings.add(Violation.Rule.MIGRATES_FIRST, kiosk + " has " + entry);
      }
    }
    findings.expectCondition(kiosk, "Ready", true);
    findings.expectNoOtherHolds(kiosk);
    Key sign = kiosk.child(Kind.CONFIG_MAP, "sign");
    findings.expectContent(sign, Map.of("size", size));
    findings.expect(
        sign,
        "version",
        Metadata.of(findings.get(sign)).label("kro.run/instance-version"),
        KioskVersions.name(versions.hub()));
    KioskVersions.TILLS.forEach(
        till -> findings.expectExistence(kiosk.child(Kind.SECRET, till), true));
  }

  @Override
  public void caughtUp() {}

  private JsonNode crd() {
    return rig.admin().send("GET", CRD, "").orElseThrow();
  }

  private Optional<JsonNode> get(Key kiosk, int version) {
    return rig.admin().send("GET", path(kiosk, version), "");
  }

  private static String path(Key kiosk, int version) {
    return kiosk.path().replace(Kind.KIOSK.apiVersion(), apiVersion(version));
  }

  private static String apiVersion(int version) {
    return Kind.KIOSK.group + "/" + KioskVersions.name(version);
  }

  private static int numberOf(String version) {
    return Integer.parseInt(version.substring(version.lastIndexOf('v') + 1));
  }

  private static List<String> namesIn(JsonNode crd, boolean onlyServed) {
    return crd.at("/spec/versions")
        .valueStream()
        .filter(version -> !onlyServed || version.path("served").asBoolean())
        .map(version -> Json.text(version.path("name")))
        .sorted()
        .toList();
  }

  private static List<String> storedIn(JsonNode crd) {
    return Json.texts(crd.at("/status/storedVersions"));
  }

  private static JsonNode managersOf(JsonNode kiosk) {
    return kiosk.at("/metadata/managedFields");
  }

  private static Key kioskOf(Key child) {
    return child.ownerByName(Kind.KIOSK).orElseThrow();
  }
}
