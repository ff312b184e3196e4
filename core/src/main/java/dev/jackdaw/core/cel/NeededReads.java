package dev.jackdaw.core.cel;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.CelComprehension;
import dev.jackdaw.core.cel.syntax.CelTrees;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the fields that an expression selects without {@code ?}, where nothing tests them first. A
 * condition that reads a field at all is taken to test it: if it does not, it needs the field
 * itself.
 *
 * @param isPlain whether a variable surely holds no optional, after which any selection is optional
 */
record NeededReads(TermBuilder terms, Predicate<String> isPlain) {
  SequencedSet<Term.Read> in(CelExpr node) {
    if (node.getKind() == CelExpr.ExprKind.Kind.COMPREHENSION) {
      return inLoop(node.comprehension());
    }
    List<CelExpr> parts = CelTrees.children(node);
    var needed = new LinkedHashSet<Term.Read>();
    switch (CelTrees.function(node)) {
      case Term.CHOICE -> {
        parts.subList(1, 3).forEach(branch -> needed.addAll(in(branch)));
        needed.removeIf(terms.of(parts.getFirst())::looksAt);
        needed.addAll(in(parts.getFirst()));
      }
      case "_&&_", "_||_" -> {
        // Either side can decide the result while the other has no value.
        SequencedSet<Term.Read> left = in(parts.getFirst());
        SequencedSet<Term.Read> right = in(parts.getLast());
        addUntested(left, parts.getLast(), right, needed);
        addUntested(right, parts.getFirst(), left, needed);
      }
      default -> parts.forEach(part -> needed.addAll(in(part)));
    }
    if (node.getKind() == CelExpr.ExprKind.Kind.SELECT && isPlainPath(node)) {
      terms.of(node).alternatives().stream()
          .filter(Term.Read.class::isInstance)
          .forEach(read -> needed.add((Term.Read) read));
    }
    return needed;
  }

  private void addUntested(
      SequencedSet<Term.Read> reads,
      CelExpr other,
      SequencedSet<Term.Read> neededByOther,
      SequencedSet<Term.Read> needed) {
    Term test = terms.of(other);
    reads.stream()
        .filter(read -> neededByOther.contains(read) || !test.looksAt(read))
        .forEach(needed::add);
  }

  private SequencedSet<Term.Read> inLoop(CelComprehension loop) {
    Term range = terms.of(loop.iterRange());
    if (range.equals(new Term.Items(List.of()))) {
      CelExpr value = loop.accuInit();
      boolean plain = isPlainPath(value) || CelTrees.function(value).equals("value");
      SequencedSet<Term.Read> needed = in(value);
      needed.addAll(with(loop.accuVar(), terms.of(value), plain).in(loop.result()));
      return needed;
    }
    Term item = range.get(Term.ITEM);
    SequencedSet<Term.Read> needed =
        with(loop.accuVar(), new Term.Absent(), false)
            .with(loop.iterVar(), item, true)
            .with(loop.iterVar2(), item, true)
            .in(loop.loopStep());
    needed.removeIf(range::looksAt);
    return new LinkedHashSet<>(
        Stream.concat(in(loop.iterRange()).stream(), needed.stream()).toList());
  }

  private NeededReads with(String name, Term value, boolean plain) {
    return new NeededReads(
        terms.with(name, value), other -> other.equals(name) ? plain : isPlain.test(other));
  }

  private boolean isPlainPath(CelExpr node) {
    return switch (node.getKind()) {
      case IDENT -> isPlain.test(node.ident().name());
      case SELECT -> !node.select().testOnly() && isPlainPath(node.select().operand());
      default ->
          CelTrees.function(node).equals("_[_]") && isPlainPath(CelTrees.children(node).getFirst());
    };
  }
}
