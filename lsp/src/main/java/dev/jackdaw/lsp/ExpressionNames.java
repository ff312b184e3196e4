package dev.jackdaw.lsp;

import dev.jackdaw.core.cel.Scope;
import dev.jackdaw.core.cel.Symbol;
import dev.jackdaw.core.cel.Symbols;
import dev.jackdaw.core.cel.syntax.Fragment;
import dev.jackdaw.core.definition.Outline;
import dev.jackdaw.core.definition.Scopes;
import dev.jackdaw.core.document.Document;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.gate.policy.Policy;
import dev.jackdaw.gate.policy.PolicyExpressions;
import dev.jackdaw.lsp.Name.Choice;
import dev.jackdaw.lsp.Name.Target;
import java.util.List;
import java.util.Optional;
import org.eclipse.lsp4j.CompletionItemKind;

/** The variables, fields and functions that can be written at a cursor in an expression. */
record ExpressionNames(Site site) {
  /** Empty if the cursor is in no expression. */
  Optional<Choice> choice() {
    Cursor cursor = site.cursor;
    if (cursor.isKey()) {
      return Optional.empty();
    }
    if (site.role == Role.POLICY) {
      return PolicyExpressions.scopeAt(cursor.mended(), cursor.path(), site.workspace())
          .map(this::inRule);
    }
    if (!site.hasResources()) {
      return Optional.empty();
    }
    var scopes = new Scopes(site.outline(), site.kinds());
    return scopes
        .ofRuleAt(cursor.path())
        .map(this::inRule)
        .or(
            () ->
                Fragment.openIn(cursor.before())
                    .flatMap(
                        open ->
                            scopes
                                .ofExpressionAt(cursor.path())
                                .map(scope -> choiceOf(open, Symbols.inExpression(open, scope)))));
  }

  private Choice inRule(Scope scope) {
    return Fragment.of(site.cursor.before())
        .map(rule -> choiceOf(rule, Symbols.inRule(rule, scope)))
        .orElse(Choice.NONE);
  }

  private Choice choiceOf(Fragment fragment, List<Symbol> symbols) {
    return new Choice(
        fragment.word(), symbols.stream().filter(this::canBeRead).map(this::nameOf).toList());
  }

  private boolean canBeRead(Symbol symbol) {
    return !(symbol instanceof Symbol.Variable && site.hasResources())
        || site.outline().canRead(site.cursor.path(), symbol.name());
  }

  private Name nameOf(Symbol symbol) {
    FieldPath here = site.cursor.path();
    return switch (symbol) {
      case Symbol.Variable(var name, var type) -> variable(name, type);
      case Symbol.Bound(var name, var type, var offset) ->
          new Name(name, CompletionItemKind.Variable, type, "")
              .declaredAt(
                  () ->
                      Optional.of(
                          Target.here(new Place.Within(here, offset, offset + name.length()))));
      case Symbol.Member(var name, var type, var description, var origin) ->
          new Name(name, CompletionItemKind.Field, type, Name.escaped(description))
              .declaredAt(() -> site.role == Role.POLICY ? inPolicy(origin) : inDefinition(origin));
      case Symbol.Callable(var name, var signatures) ->
          new Name(name, CompletionItemKind.Function, String.join("\n", signatures), "");
    };
  }

  private Name variable(String name, String type) {
    var plain = new Name(name, CompletionItemKind.Variable, type, "");
    if (!site.hasResources()) {
      return plain.declaredAt(() -> inPolicy(FieldPath.of(name)));
    }
    FieldPath here = site.cursor.path();
    Optional<FieldPath> iterator = site.outline().iteratorAt(here, name);
    if (iterator.isPresent()) {
      return plain.declaredAt(() -> iterator.map(path -> Target.here(new Place.Key(path))));
    }
    return site.outline()
        .resolve(here, name)
        .map(
            entry ->
                new Name(name, CompletionItemKind.Variable, type, IdNames.describe(entry))
                    .declaredAt(() -> Optional.of(Target.here(entry.declaration()))))
        .orElse(plain.declaredAt(() -> inDefinition(FieldPath.of(name))));
  }

  private Optional<Target> inDefinition(FieldPath origin) {
    return site.outline().declarationOf(origin, site.cursor.path()).map(Target::here);
  }

  private Optional<Target> inPolicy(FieldPath origin) {
    Document policy = site.cursor.mended();
    return PolicyExpressions.declarationOf(policy, origin)
        .map(Target::here)
        .or(
            () ->
                site.definitionOf(Policy.guardedBy(policy))
                    .flatMap(
                        definition ->
                            PolicyExpressions.inDefinition(origin)
                                .flatMap(
                                    there ->
                                        new Outline(definition.root())
                                            .declarationOf(there, FieldPath.ROOT))
                                .map(place -> Target.in(definition, place))));
  }
}
