package dev.jackdaw.core.definition;

import com.google.common.collect.Sets;
import dev.jackdaw.core.cel.CelSource;
import dev.jackdaw.core.cel.Mention;
import dev.jackdaw.core.cel.value.IncludedResources;
import dev.jackdaw.core.definition.DefinitionSpec.Resource;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.Spelling;
import dev.jackdaw.core.document.FieldPath;
import dev.jackdaw.core.document.Place;
import dev.jackdaw.core.graph.Graph;
import dev.jackdaw.core.graph.Node.Form;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Holds each expression to the names that its place allows, and finds what depends on what. */
final class ReferencesCheck {
  private static final String RUNTIME = "runtime";
  private static final String LIKE_A_SHELL_VARIABLE = "[A-Z][A-Z0-9_]*";

  /**
   * A resource without the expressions that use a name that is not allowed there.
   *
   * @param dependencies each resource that it waits for, with the first place that says so
   * @param dispensable those whose exclusion it survives
   */
  record Linked(
      ParsedResource resource, SequencedMap<String, Place> dependencies, Set<String> dispensable) {}

  private final Names names;
  private final OmitCheck omits;
  private final CompileBudget compileBudget;
  private final Findings findings;
  private final List<CelSource> unchecked = new ArrayList<>();

  ReferencesCheck(Names names, OmitCheck omits, CompileBudget compileBudget, Findings findings) {
    this.names = names;
    this.omits = omits;
    this.compileBudget = compileBudget;
    this.findings = findings;
  }

  Linked link(ParsedResource parsed) {
    Resource declared = parsed.declared();
    var resource =
        new ParsedResource(
            declared,
            parsed.kind(),
            parsed.holes().stream()
                .filter(hole -> allowsInTemplate(hole.source(), parsed))
                .toList(),
            parsed.forEach().stream().filter(d -> allowsInForEach(d.items(), declared)).toList(),
            parsed.includeWhen().stream().filter(s -> allowsInIncludeWhen(s, declared)).toList(),
            parsed.readyWhen().stream().filter(s -> allowsInReadyWhen(s, parsed)).toList(),
            parsed.health().keeping(s -> readsOnlyItself(HealthFields.FAIL_WHEN, s, parsed)),
            parsed.policies());
    CollectionNames.check(resource, names, findings);

    var dependencies = new LinkedHashMap<String, Place>();
    var needed = new HashSet<String>();
    for (CelSource source :
        Stream.concat(parsed.inputs(), parsed.includeWhen().stream()).toList()) {
      for (Mention mention : source.mentions()) {
        Optional<String> id = names.resolve(declared, mention);
        if (id.isPresent()) {
          dependencies.putIfAbsent(id.get(), mention.at());
          if (!mention.survivesExclusion()) {
            needed.add(id.get());
          }
        }
      }
    }
    declared.entries(DefinitionSpec.DEPENDS_ON).stream()
        .filter(this::namesResource)
        .forEach(entry -> dependencies.putIfAbsent(entry.text(), new Place.Value(entry.path())));
    return new Linked(
        resource, dependencies, Set.copyOf(Sets.difference(dependencies.keySet(), needed)));
  }

  private boolean namesResource(DefinitionSpec.Entry dependency) {
    String id = dependency.text();
    if (!names.ids().contains(id) && !names.refused().contains(id)) {
      findings.error(
          Code.UNKNOWN_IDENTIFIER,
          new Place.Value(dependency.path()),
          "dependsOn names `%s`, but no resource has that id".formatted(id),
          id.contains("${")
              ? Optional.of("write the id alone, without `${ }`")
              : Spelling.hint(id, names.ids()));
    }
    return names.ids().contains(id);
  }

  boolean allowsInStatus(CelSource source) {
    omits.refuse(source);
    if (source.mentions().isEmpty() && source.omitCall().isEmpty()) {
      findings.error(
          Code.MISPLACED_EXPRESSION,
          new Place.Value(source.path()),
          "a status field has to read a resource or `schema`");
    }
    String hint = "`runtime` is for status.conditions";
    return namesOnly(source, graphAnd(List.of()), RUNTIME::equals, m -> unknown(m).withHint(hint));
  }

  boolean allowsInCondition(CelSource source) {
    omits.refuse(source);
    return namesOnly(source, graphAnd(List.of(RUNTIME)));
  }

  private boolean allowsInTemplate(CelSource source, ParsedResource resource) {
    Resource declared = resource.declared();
    if (resource.form() == Form.DEF && !declared.isInGraph()) {
      return omits.refuse(source) && namesOnly(source, graphAnd(List.of()));
    }
    source.omitCall().ifPresent(call -> omits.checkInTemplate(call, source.path(), resource));
    return namesOnly(source, visibleFrom(declared, declared.iterators()));
  }

  private boolean allowsInForEach(CelSource source, Resource resource) {
    String message = "a forEach list cannot read a variable of the same forEach";
    return omits.refuse(source)
        && namesOnly(
            source,
            visibleFrom(resource, List.of()),
            resource.iterators()::contains,
            mention -> new Diagnostic(Code.UNKNOWN_IDENTIFIER, mention.at(), message));
  }

  private boolean allowsInIncludeWhen(CelSource source, Resource resource) {
    String hint = "includeWhen decides for the whole collection; use `filter` in forEach";
    source.omitCall().ifPresent(omits::noteKrosGate); // Of no use here, but kro accepts it.
    return namesOnly(
        source,
        visibleFrom(resource, List.of()),
        resource.iterators()::contains,
        m -> unknown(m).withHint(hint));
  }

  private boolean allowsInReadyWhen(CelSource source, ParsedResource resource) {
    if (resource.form() == Form.EXTERNAL_COLLECTION && !resource.declared().isInGraph()) {
      source.mentions().stream()
          .filter(mention -> mention.name().equals(Graph.EACH))
          .findFirst()
          .ifPresent(
              each -> findings.kroRefuses("E4", each.at(), "kro has no `each` on an externalRef"));
    }
    return readsOnlyItself("readyWhen", source, resource);
  }

  private boolean readsOnlyItself(String field, CelSource source, ParsedResource resource) {
    Form form = resource.form();
    Resource declared = resource.declared();
    if (declared.isInGraph() ? form.isPatch() || form == Form.NESTED : form == Form.DEF) {
      return false; // It has been reported.
    }
    var allowed = new ArrayList<String>();
    if (form != Form.COLLECTION || declared.isInGraph()) {
      allowed.add(declared.name().orElse(""));
    }
    if (form.isList()) {
      allowed.add(Graph.EACH);
    }
    String only = "%s can name only `%s`".formatted(field, String.join("` and `", allowed));
    String forInstance = only + "; put the value in the template, and read it from there";
    Function<Mention, Diagnostic> explain =
        m -> unknown(m).withHint(m.name().equals(Graph.INSTANCE) ? forInstance : only);
    return omits.refuse(source)
        && resource.declared().id().isPresent()
        && namesOnly(source, allowed, _ -> true, explain);
  }

  private List<String> visibleFrom(Resource reader, List<String> more) {
    return reader.isInGraph()
        ? Stream.concat(names.visibleFrom(reader).stream(), more.stream()).toList()
        : graphAnd(more);
  }

  private List<String> graphAnd(List<String> more) {
    var allowed = new ArrayList<>(names.ids());
    allowed.add(Graph.INSTANCE);
    allowed.addAll(more);
    return allowed;
  }

  private boolean namesOnly(CelSource source, List<String> allowed) {
    return namesOnly(source, allowed, _ -> false, ReferencesCheck::unknown);
  }

  /** Reports each name that is not allowed. {@code explain} words the error for a misplaced one. */
  private boolean namesOnly(
      CelSource source,
      List<String> allowed,
      Predicate<String> isMisplaced,
      Function<Mention, Diagnostic> explain) {
    if (findings.isFull() || !compileBudget.admits(source)) {
      return false;
    }
    var unknownNames = new HashSet<String>();
    for (Mention mention : source.mentions()) {
      String name = mention.name();
      boolean sound = allowed.contains(name) && !names.refused().contains(name);
      if (mention.survivesExclusion()) {
        // In readyWhen and failWhen, which have no `schema`, no other resource can be named.
        if (!checkIncluded(mention, source, allowed.contains(Graph.INSTANCE))) {
          unknownNames.add(name);
        }
      } else if (!sound && unknownNames.add(name) && !names.isRefused(name, source.text())) {
        findings.error(
            isMisplaced.test(name) ? explain.apply(mention) : misspelt(mention, allowed));
      }
    }
    if (!unknownNames.isEmpty()) {
      unchecked.add(source);
    }
    return unknownNames.isEmpty();
  }

  /** Whether a {@code resources.?id} is sound. */
  private boolean checkIncluded(Mention mention, CelSource source, boolean isInScope) {
    String id = mention.name();
    findings.kroRefuses(Addition.TOPIC, mention.at(), "kro has no `resources`");
    if (!isInScope) {
      String field =
          source.path().steps().contains(new FieldPath.Key(HealthFields.FAIL_WHEN))
              ? HealthFields.FAIL_WHEN
              : "readyWhen";
      findings.error(Code.UNKNOWN_IDENTIFIER, mention.at(), field + " cannot read `resources`");
      return false;
    }
    if (!names.ids().contains(id)) {
      if (!names.isRefused(id, source.text())) {
        String message = "no resource has the id `%s`".formatted(id);
        findings.error(
            Code.UNKNOWN_IDENTIFIER, mention.at(), message, Spelling.hint(id, names.ids()));
      }
      return false;
    }
    for (Mention direct : source.mentions()) {
      if (direct.name().equals(id) && !direct.survivesExclusion()) {
        findings.error(
            Code.MISPLACED_EXPRESSION,
            direct.at(),
            "`%s` is also read directly, so this expression is skipped whenever that resource is excluded, and its fallback is never used"
                .formatted(id),
            "write `resources.%s`".formatted(id));
        break;
      }
    }
    return true;
  }

  /** The strings that were not type-checked, because they use a name that is not allowed. */
  List<CelSource> unchecked() {
    return List.copyOf(unchecked);
  }

  private static Diagnostic misspelt(Mention mention, List<String> allowed) {
    String name = mention.name();
    if (!allowed.contains(Graph.INSTANCE) && !name.matches(LIKE_A_SHELL_VARIABLE)) {
      // Only a Graph lacks the instance.
      return name.equals(Graph.INSTANCE)
          ? unknown(mention).withHint("a Graph has no instance, so put its inputs in a `def`")
          : Spelling.hint(name, allowed).map(unknown(mention)::withHint).orElse(unknown(mention));
    }
    if (name.equals(RUNTIME)) {
      String message = "only an entry of status.conditions can use `runtime`";
      return new Diagnostic(Code.UNKNOWN_IDENTIFIER, mention.at(), message);
    }
    if (name.equals(IncludedResources.NAME)) {
      return unknown(mention)
          .withHint(
              "write `id`, or for a resource that may be left out, `resources.?id` or `has(resources.id)`");
    }
    Optional<String> hint = Spelling.hint(name, allowed);
    if (hint.isPresent()) {
      return unknown(mention).withHint(hint.get());
    }
    if (name.equals("spec") || name.equals("metadata")) {
      return unknown(mention).withHint("did you mean `schema.%s`?".formatted(name));
    }
    return name.matches(LIKE_A_SHELL_VARIABLE)
        ? unknown(mention).withHint("to keep it as text, write ${\"${%s}\"}".formatted(name))
        : unknown(mention);
  }

  private static Diagnostic unknown(Mention mention) {
    String message = "nothing named `%s` is available here".formatted(mention.name());
    return new Diagnostic(Code.UNKNOWN_IDENTIFIER, mention.at(), message);
  }
}
