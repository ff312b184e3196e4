package dev.jackdaw.authoring.test;

import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Place;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** A value in a test file, with the place where it is written. */
record LocatedValue(Document document, FieldPath path) {
  JsonNode value() {
    return path.in(document.root());
  }

  boolean isPresent() {
    return !value().isMissingNode();
  }

  String text() {
    return Json.text(value());
  }

  LocatedValue key(String name) {
    return new LocatedValue(document, path.key(name));
  }

  LocatedValue index(int position) {
    return new LocatedValue(document, path.index(position));
  }

  List<LocatedValue> items() {
    return IntStream.range(0, value().isArray() ? value().size() : 0)
        .mapToObj(this::index)
        .toList();
  }

  /** A list's items, or else the value itself. */
  List<LocatedValue> oneOrMany() {
    return value().isArray() ? items() : List.of(this);
  }

  SequencedMap<String, LocatedValue> entries() {
    var entries = new LinkedHashMap<String, LocatedValue>();
    value().propertyNames().forEach(name -> entries.put(name, key(name)));
    return entries;
  }

  Problem problem(Code code, String message, Optional<String> hint) {
    return Problem.in(document, new Diagnostic(code, new Place.Value(path), message, hint));
  }

  Problem problem(Code code, String message) {
    return problem(code, message, Optional.empty());
  }

  /** Points at the value's key, or at the value itself if it is an item of a list. */
  Problem problemOfName(Code code, String message, Optional<String> hint) {
    return path.steps().getLast() instanceof FieldPath.Key
        ? Problem.in(document, new Diagnostic(code, new Place.Key(path), message, hint))
        : problem(code, message, hint);
  }
}
