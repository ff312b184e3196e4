package dev.jackdaw.e2e.faults;

import static java.util.stream.Collectors.joining;

import dev.jackdaw.core.document.Json;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * The versions that the kiosks' definition lists. Each version renames the list of tills, keeps the
 * size at another path, and has one field, its extra, that no other version has.
 */
record KioskVersions(int oldest, int oldestServed, int hub) {
  static final KioskVersions FIRST = new KioskVersions(1, 1, 1);
  static final List<String> TILLS = List.of("a", "b");

  KioskVersions moved() {
    return new KioskVersions(oldest, oldestServed, hub + 1);
  }

  KioskVersions withOldestOff() {
    return new KioskVersions(oldest, oldestServed + 1, hub);
  }

  KioskVersions withoutOldest() {
    return new KioskVersions(oldest + 1, Math.max(oldestServed, oldest + 1), hub);
  }

  List<String> listed() {
    return IntStream.rangeClosed(oldest, hub).mapToObj(KioskVersions::name).sorted().toList();
  }

  List<String> served() {
    return IntStream.rangeClosed(oldestServed, hub).mapToObj(KioskVersions::name).sorted().toList();
  }

  static String name(int version) {
    return "v" + version;
  }

  /** The fields that a client of this version sets. */
  static ObjectNode spec(int version, int value) {
    ObjectNode spec = Json.object().put("extra" + version, value);
    spec.putObject("shape" + version).put("size", value);
    TILLS.forEach(spec.putArray("tills" + version)::add);
    return spec;
  }

  ObjectNode definition() {
    return Key.definitionOf(Kind.KIOSK)
        .withSpec(
            """
            schema:
              group: apps.example.com
              apiVersion: v%1$s
              kind: Kiosk
              spec: %2$s
              status: {size: "${sign.data.size}"}
              %3$s
            resources:
              - id: sign
                template: {apiVersion: v1, kind: ConfigMap, metadata: {name: "${schema.metadata.name}-sign"}, data: {size: "${string(schema.spec.shape%1$s.size)}"}}
              - id: tills
                forEach: [{till: "${schema.spec.tills%1$s}"}]
                template: {apiVersion: v1, kind: Secret, metadata: {name: "${schema.metadata.name}-${till}"}}
            """
                .formatted(hub, fields(hub), previousVersions()));
  }

  private String previousVersions() {
    return oldest == hub
        ? ""
        : IntStream.range(oldest, hub)
            .mapToObj(this::previous)
            .collect(joining(", ", "previousVersions: [", "]"));
  }

  private String previous(int version) {
    return "{apiVersion: v%s, served: %s, spec: %s, conversion: {toHub: %s, fromHub: %s, dropped: [spec.extra%s]}}"
        .formatted(
            version,
            version >= oldestServed,
            fields(version),
            mapping(version, hub),
            mapping(hub, version),
            version);
  }

  /** The defaults turn a lost value into a wrong size, or into Secrets that are not wanted. */
  private static String fields(int version) {
    return "{shape%1$s: {size: 'integer | default=-1'}, tills%1$s: '[]string | default=[]', extra%1$s: integer}"
        .formatted(version);
  }

  private static String mapping(int from, int to) {
    return "{spec: {shape%2$s: {size: '${schema.spec.shape%1$s.size}'}, tills%2$s: '${schema.spec.tills%1$s}'}}"
        .formatted(from, to);
  }
}
