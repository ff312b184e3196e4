package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.cel.Term;
import dev.jackdaw.core.document.FieldPath;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A place in a definition, and the term that it comes to. It may be inside what one expression
 * yields, or absent.
 *
 * @param subject the resource that it is in, or {@code status}
 */
record Spot(String subject, FieldPath path, Term term) {
  Spot key(String key) {
    return new Spot(subject, path.key(key), term.get(key));
  }

  /** The keys are separated by dots. */
  Spot at(String keys) {
    Spot spot = this;
    for (String key : keys.split("\\.", -1)) {
      spot = spot.key(key);
    }
    return spot;
  }

  /** The same, where {@code []} after a key takes each item. Less those that are absent. */
  List<Spot> each(String keys) {
    Stream<Spot> spots = Stream.of(this);
    for (String key : keys.split("\\.", -1)) {
      spots = spots.map(spot -> spot.key(key.replace("[]", "")));
      if (key.endsWith("[]")) {
        spots = spots.flatMap(spot -> spot.items().stream());
      }
    }
    return spots.filter(Spot::isPresent).toList();
  }

  /** A list that is computed has one, which stands for all. */
  List<Spot> items() {
    return term instanceof Term.Items(var items)
        ? IntStream.range(0, items.size())
            .mapToObj(i -> new Spot(subject, path.index(i), items.get(i)))
            .toList()
        : Stream.of(new Spot(subject, path, term.get(Term.ITEM))).filter(Spot::isPresent).toList();
  }

  /** The entries or items that are written out. */
  List<Spot> children() {
    return switch (term) {
      case Term.Fields(var entries, _) -> entries.keySet().stream().map(this::key).toList();
      case Term.Items _ -> items();
      default -> List.of();
    };
  }

  /** Itself and all that is written out below it, parents first. */
  Stream<Spot> all() {
    return Stream.concat(Stream.of(this), children().stream().flatMap(Spot::all));
  }

  Stream<Spot> leaves() {
    return all()
        .filter(spot -> !(spot.term instanceof Term.Fields || spot.term instanceof Term.Items));
  }

  /** The keys on its path, without the positions in lists, and the last one first. */
  List<String> keys() {
    return path.steps().reversed().stream()
        .flatMap(step -> step instanceof FieldPath.Key(var name) ? Stream.of(name) : Stream.empty())
        .toList();
  }

  boolean isPresent() {
    return !(term instanceof Term.Absent);
  }

  /** Whether it is there, and is not known to be anything but this text. */
  boolean mayBe(String text) {
    return term.alternatives().stream()
        .anyMatch(
            one ->
                one instanceof Term.Constant
                    ? one.constant().equals(text)
                    : !(one instanceof Term.Absent));
  }

  String text() {
    return term.constant();
  }

  String textOr(String fallback) {
    return isPresent() ? text() : fallback;
  }
}
