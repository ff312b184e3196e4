package dev.jackdaw.core.admission;

import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import java.util.Optional;

/**
 * Words the mistakes in one value: a whole object, or a default inside a CRD.
 *
 * @param base where the value sits in its document
 * @param whole what to call the value itself, such as {@code the default}
 */
record ErrorCollector(Findings findings, FieldPath base, String whole) {
  /** Reports that the part at {@code path} "must be..." or "has no...". */
  void value(Code code, FieldPath path, String predicate) {
    value(code, path, predicate, Optional.empty());
  }

  void invalid(FieldPath path, String predicate) {
    value(Code.INVALID_VALUE, path, predicate);
  }

  void value(Code code, FieldPath path, String predicate, Optional<String> hint) {
    add(code, new Place.Value(base.resolve(path)), path, predicate, hint);
  }

  /** Reports a mistake in a map, and points at the key, or at the map if the key is absent. */
  void key(Code code, FieldPath map, String key, String predicate, Optional<String> hint) {
    add(code, new Place.Key(base.resolve(map.key(key))), map, predicate, hint);
  }

  private void add(Code code, Place at, FieldPath about, String predicate, Optional<String> hint) {
    String subject =
        about.isRoot() ? whole : "`" + about + "`" + (base.isRoot() ? "" : " in " + whole);
    findings.error(code, at, subject + " " + predicate, hint);
  }
}
