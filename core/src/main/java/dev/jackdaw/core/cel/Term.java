package dev.jackdaw.core.cel;

import com.google.common.primitives.Ints;
import dev.jackdaw.core.document.Json;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What a value is made of, as far as that can be told with no instance. Two terms that are equal
 * have one value. Whether a selection is optional is not kept.
 */
public sealed interface Term {
  String CHOICE = "_?_:_";

  /** The operands are the possibilities: of an optional with a fallback, or the items of a list. */
  String ONE_OF = "one of";

  /** A value that is not analysed further. The parts are its inputs. */
  String LOOP = "loop";

  /** The key for any item of a list. */
  String ITEM = "*";

  record Absent() implements Term {}

  /** A scalar. */
  record Constant(JsonNode value) implements Term {}

  /** A part of the instance, or of a resource as it is in the cluster. */
  record Read(String variable, List<String> path) implements Term {
    public boolean startsWith(String name, String... keys) {
      return variable.equals(name)
          && path.size() >= keys.length
          && path.subList(0, keys.length).equals(List.of(keys));
    }

    /** Whether one of the two is, or is inside, the other. */
    public boolean overlaps(Read other) {
      int shared = Math.min(path.size(), other.path.size());
      return variable.equals(other.variable)
          && path.subList(0, shared).equals(other.path.subList(0, shared));
    }

    @Override
    public String toString() {
      return path.isEmpty() ? variable : variable + "." + String.join(".", path);
    }
  }

  /** At least two parts, of which none is a text, and no two neighbours are constants. */
  record Text(List<Term> parts) implements Term {}

  /** Other keys come from {@code rest}. */
  record Fields(SequencedMap<String, Term> entries, Term rest) implements Term {}

  record Items(List<Term> parts) implements Term {}

  /** A function or an operator, with its receiver first. */
  record Call(String function, List<Term> parts) implements Term {}

  static Term of(String text) {
    return new Constant(Json.NODES.stringNode(text));
  }

  static Term joined(List<Term> pieces) {
    var parts = new ArrayList<Term>();
    for (Term part : pieces.stream().flatMap(piece -> piece.pieces().stream()).toList()) {
      if (part instanceof Constant && !parts.isEmpty() && parts.getLast() instanceof Constant) {
        parts.add(of(parts.removeLast().constant() + part.constant()));
      } else if (!part.equals(of(""))) {
        parts.add(part);
      }
    }
    return switch (parts.size()) {
      case 0 -> of("");
      case 1 -> parts.getFirst();
      default -> new Text(List.copyOf(parts));
    };
  }

  /** The terms directly within this one. */
  default List<Term> parts() {
    return this instanceof Fields(var entries, _) ? List.copyOf(entries.values()) : List.of();
  }

  /** The parts of a text, and otherwise the term itself. */
  default List<Term> pieces() {
    return this instanceof Text ? parts() : List.of(this);
  }

  /** A constant's value as text, and otherwise the empty string. */
  default String constant() {
    return this instanceof Constant(var value) ? value.asString("") : "";
  }

  /** What is under a key, an index or {@link #ITEM}. */
  default Term get(String key) {
    return switch (this) {
      case Absent _, Constant _, Text _ -> new Absent();
      case Read(var variable, var path) ->
          new Read(variable, Stream.concat(path.stream(), Stream.of(key)).toList());
      case Fields(var entries, var rest) ->
          key.equals(ITEM) ? new Call(ONE_OF, parts()) : entries.getOrDefault(key, rest.get(key));
      case Items(var items) -> {
        Integer index = Ints.tryParse(key);
        yield index != null && index >= 0 && index < items.size()
            ? items.get(index)
            : new Call(ONE_OF, items);
      }
      case Call(var function, var operands) when function.equals(CHOICE) ->
          new Call(
              CHOICE, List.of(operands.get(0), operands.get(1).get(key), operands.get(2).get(key)));
      case Call(var function, var operands) when function.equals(ONE_OF) ->
          new Call(ONE_OF, operands.stream().map(one -> one.get(key)).toList());
      case Call _ -> new Call("." + key, List.of(this));
    };
  }

  /** The terms that it may evaluate to, one for each branch of each choice. */
  default List<Term> alternatives() {
    if (this instanceof Call(var function, var operands)
        && (function.equals(CHOICE) || function.equals(ONE_OF))) {
      return operands.stream()
          .skip(function.equals(CHOICE) ? 1 : 0)
          .flatMap(one -> one.alternatives().stream())
          .toList();
    }
    return List.of(this);
  }

  /** This term and those reached from it through {@code enters}. A shared part is listed once. */
  default List<Term> within(Function<Term, List<Term>> enters) {
    Set<Term> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    var found = new ArrayList<>(List.of(this));
    for (int next = 0; next < found.size(); next++) {
      enters.apply(found.get(next)).stream().filter(seen::add).forEach(found::add);
    }
    return found;
  }

  /** Whether it reads this field or something in it, or asks for its key with {@code in}. */
  default boolean looksAt(Read field) {
    return within(Term::parts).stream()
        .map(
            term ->
                term instanceof Call(var function, var operands) && function.equals("@in")
                    ? operands.getLast().get(operands.getFirst().constant())
                    : term)
        .anyMatch(
            term ->
                term instanceof Read read
                    && read.overlaps(field)
                    && read.path().size() >= field.path().size());
  }

  default List<Read> reads() {
    return within(Term::parts).stream()
        .filter(Read.class::isInstance)
        .map(Read.class::cast)
        .distinct()
        .toList();
  }
}
