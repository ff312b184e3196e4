package dev.jackdaw.core.cel.check;

import com.google.common.collect.ImmutableSet;
import dev.cel.checker.CelCheckerBuilder;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.CelValidationException;
import dev.cel.common.CelValidationResult;
import dev.cel.common.CelVarDecl;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.types.CelType;
import dev.cel.compiler.CelCompilerFactory;
import dev.jackdaw.core.cel.library.AddedFunctions;
import dev.jackdaw.core.cel.library.CelLibrary;
import dev.jackdaw.core.cel.library.Overload;
import dev.jackdaw.core.cel.syntax.CelTrees;
import dev.jackdaw.core.cel.syntax.Parsed;
import dev.jackdaw.core.cel.type.ObjectType;
import dev.jackdaw.core.cel.type.Type;
import dev.jackdaw.core.cel.type.Type.OptionalOf;
import dev.jackdaw.core.cel.type.Type.Scalar;
import dev.jackdaw.core.cel.type.Type.TypeOf;
import dev.jackdaw.core.cel.value.TypeValue;
import dev.jackdaw.core.diagnostic.Findings;
import dev.jackdaw.core.diagnostic.KroDifference;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Runs cel-java's checker on one expression, declaring only what that expression names. */
public final class Checker {
  private static final CelOptions OPTIONS =
      CelOptions.current().enableHeterogeneousNumericComparisons(true).build();

  private final Parsed parsed;
  private final CelLibrary library;
  private final Map<String, Type> variables;
  private final List<FreeNames.Use> uses;
  private final ImmutableSet<String> selected;
  private final Set<String> withheldFunctions;

  private Checker(
      Parsed parsed,
      CelLibrary library,
      Map<String, Type> variables,
      Set<String> withheldFunctions) {
    this.withheldFunctions = withheldFunctions;
    this.parsed = parsed;
    this.library = library;
    this.variables = variables;
    this.uses = FreeNames.in(parsed, library);
    this.selected =
        parsed.nodes().stream()
            .flatMap(node -> CelTrees.selectedField(node).stream())
            .collect(ImmutableSet.toImmutableSet());
  }

  /** Empty once the mistakes are reported. */
  public static Optional<Checked> check(
      Parsed parsed, CelLibrary library, Map<String, Type> variables, Findings findings) {
    // What kro accepts must keep its meaning, so its reading of `regex.replace` is tried first.
    if (parsed.nodes().stream()
        .anyMatch(
            node -> !CelTrees.function(node).isEmpty() && FreeNames.mayEditVariable(node.call()))) {
      var own = new Findings();
      Optional<Checked> asInKro =
          new Checker(parsed, library, variables, Set.of(AddedFunctions.REGEX_REPLACE)).check(own);
      if (asInKro.isPresent()) {
        findings.addAll(own);
        return asInKro;
      }
    }
    return new Checker(parsed, library, variables, Set.of()).check(findings);
  }

  static String overloadId(String function, int index) {
    return function + "#" + index;
  }

  static String functionOfOverload(String id) {
    return id.split("#", 2)[0];
  }

  private Optional<Checked> check(Findings findings) {
    var types = new CelTypes(selected, false);
    CelValidationResult nominal = run(types);
    CelValidationResult result = nominal;
    if (nominal.hasError() && types.hasSeveralObjects()) {
      types = new CelTypes(selected, true);
      result = run(types);
    }
    try {
      var checked = new Checked(parsed, result.getAst(), types, library);
      for (CelIssue issue : nominal.getErrors()) {
        findings.kroRefuses(
            "E15",
            parsed.placeOf(nodeOf(issue)),
            "kro cannot combine or compare objects from different paths, even if they have the same fields; wrap one in dyn()");
      }
      noteWhatKroRefuses(checked, findings);
      return Optional.of(checked);
    } catch (CelValidationException e) {
      var explainer = new CheckerMessages(parsed, library, variables.keySet(), uses, types);
      for (CelIssue issue : e.getErrors()) {
        explainer.explain(issue.getMessage(), nodeOf(issue)).ifPresent(findings::error);
      }
      return Optional.empty();
    }
  }

  @SuppressWarnings("deprecation") // Its replacement builds every standard declaration first.
  private CelValidationResult run(CelTypes types) {
    CelCheckerBuilder checker =
        CelCompilerFactory.standardCelCheckerBuilder()
            .setOptions(OPTIONS)
            .setStandardEnvironmentEnabled(false)
            .setTypeProvider(types);
    var names = new LinkedHashSet<String>();
    var functions = new LinkedHashSet<String>();
    uses.stream()
        .filter(use -> use.role() != FreeNames.Role.QUALIFIER)
        .forEach(use -> names.add(use.name()));
    for (CelExpr node : parsed.nodes()) {
      String function = CelTrees.function(node);
      if (!function.isEmpty()) {
        functions.add(function);
        functions.add(FreeNames.functionOf(node, library));
      }
    }
    for (String name : names) {
      Type type =
          variables.getOrDefault(
              name, TypeValue.NAMES.contains(name) ? new TypeOf(Scalar.DYN) : null);
      if (type != null) {
        checker.addVarDeclarations(CelVarDecl.newVarDeclaration(name, types.toCel(type)));
      }
    }
    functions.stream()
        .filter(name -> !library.overloads(name).isEmpty() && !withheldFunctions.contains(name))
        .forEach(name -> checker.addFunctionDeclarations(declaration(name, types)));
    return checker.build().check(parsed.tree());
  }

  private CelFunctionDecl declaration(String function, CelTypes types) {
    var declared = new ArrayList<CelOverloadDecl>();
    for (Overload overload : library.overloads(function)) {
      String id = overloadId(function, declared.size());
      CelType result = types.toCel(overload.result());
      List<CelType> parameters = overload.parameters().stream().map(types::toCel).toList();
      declared.add(
          overload.member()
              ? CelOverloadDecl.newMemberOverload(id, result, parameters)
              : CelOverloadDecl.newGlobalOverload(id, result, parameters));
    }
    return CelFunctionDecl.newFunctionDeclaration(function, declared);
  }

  private void noteWhatKroRefuses(Checked checked, Findings findings) {
    for (FreeNames.Use use : uses) {
      if (use.role() == FreeNames.Role.TYPE && !variables.containsKey(use.name())) {
        findings.kroRefuses(
            "E2",
            parsed.placeOf(use.node()),
            "kro takes the type name `" + use.name() + "` for an unknown identifier");
      }
    }
    for (CelExpr node : parsed.nodes()) {
      String function = checked.functionOf(node);
      if (AddedFunctions.NAMES.contains(function)) {
        findings.kroRefuses(
            KroDifference.ADDITION, parsed.placeOf(node), "kro has no `%s`".formatted(function));
      }
      Optional<String> field = CelTrees.selectedField(node);
      if (field.isEmpty()) {
        continue;
      }
      Type operand = checked.typeOf(CelTrees.children(node).getFirst());
      if ((operand instanceof OptionalOf(var value) ? value : operand) instanceof ObjectType object
          && !object.preservesUnknownFields()
          && object.select(field.get()).filter(ObjectType.Member::hidden).isPresent()) {
        findings.kroRefuses(
            "E5",
            parsed.placeOf(node),
            "kro cannot select `%s`, whose schema has no type; wrap its parent in dyn()"
                .formatted(field.get()));
      }
    }
  }

  private CelExpr nodeOf(CelIssue issue) {
    return parsed.nodes().stream()
        .filter(node -> node.id() == issue.getExprId())
        .findFirst()
        .orElse(parsed.root());
  }
}
