package dev.jackdaw.authoring.lint;

import dev.jackdaw.authoring.workspace.Api;
import dev.jackdaw.authoring.workspace.Definition;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.diagnostic.Code;
import dev.jackdaw.core.diagnostic.Diagnostic;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.document.Span;
import dev.jackdaw.core.graph.Node;
import dev.jackdaw.core.schema.Catalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs every rule over the definitions that compile. A rule that cannot decide says nothing. */
public final class Linter {

  private Linter() {}

  /** Leaves out suppressed warnings. A mistake in a definition's suppressions is an error. */
  public static List<Problem> warnings(Workspace workspace, List<Suppression> everywhere) {
    Stream<Problem> ofCompositions =
        CompositionRules.check(workspace).stream()
            .filter(found -> !everywhere.contains(new Suppression(found.code(), "")));
    List<Span> refused =
        NestedInstances.problemsOfDefinitions(workspace).stream().map(Problem::at).toList();
    Stream<Problem> ofGraphs =
        workspace.definitionsAndGraphs().parallelStream()
            .flatMap(
                one ->
                    one.api().stream()
                        .flatMap(api -> check(api, workspace.kinds(), everywhere).stream())
                        .map(warning -> Problem.in(one.document(), warning)))
            .filter(found -> found.code() != Code.DOUBTFUL_TYPE || !refused.contains(found.at()))
            .distinct();
    Stream<Problem> ofInstances =
        DeprecatedVersions.in(workspace).stream()
            .filter(found -> !everywhere.contains(new Suppression(found.code(), "")));
    return Stream.of(ofGraphs, ofCompositions, ofInstances).flatMap(found -> found).toList();
  }

  /** The warnings of the one rule that bears on every command's result. */
  public static List<Problem> uncheckedKinds(Workspace workspace) {
    var problems = new ArrayList<Problem>();
    for (Definition definition : workspace.definitions()) {
      Optional<Api> api =
          definition.api().filter(one -> one.graph().nodes().stream().anyMatch(Node::awaitsKind));
      if (api.isPresent()) {
        LintContext context = LintContext.of(api.get(), workspace.kinds());
        context.suppressions().addAll(Suppression.declaredIn(api.get(), new Findings()));
        new UncheckedKindRule(context).check();
        problems.addAll(Problem.allIn(definition.document(), context.warnings()));
      }
    }
    return problems;
  }

  private static List<Diagnostic> check(Api api, Catalog kinds, List<Suppression> everywhere) {
    var mistakes = new Findings();
    LintContext context = LintContext.of(api, kinds);
    context.suppressions().addAll(everywhere);
    context.suppressions().addAll(Suppression.declaredIn(api, mistakes));
    new SelectorRules(context).check();
    new ReferenceRules(context).check();
    new ScalingRules(context).check();
    new RoutingRules(context).check();
    new SandboxRule(context).check();
    if (!api.isGraphKind()) {
      new NamingRules(context).check();
    }
    new DataRules(context).check();
    new PruneRules(context).check();
    new SecretRules(context).check();
    new EmptyFieldRule(context).check();
    new UnguardedInputRule(context).check();
    new ExpressionRules(context).check();
    new UncheckedKindRule(context).check();
    new VersionRules(context).check();
    return Stream.concat(mistakes.errors().stream(), context.warnings().stream()).toList();
  }
}
