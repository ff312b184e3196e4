package dev.jackdaw.core.cel.run;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelExpr.CelComprehension;
import dev.jackdaw.core.cel.check.Checked;
import dev.jackdaw.core.cel.syntax.CelTrees;
import dev.jackdaw.core.cel.value.BuiltMap;
import dev.jackdaw.core.cel.value.Bytes;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.CelMarker;
import dev.jackdaw.core.cel.value.IncludedResources;
import dev.jackdaw.core.cel.value.TypeValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns a checked tree into steps, with each macro's variable resolved to a slot. */
final class Translator {
  private final Checked checked;
  private final Set<String> variables;
  private int slots;

  Translator(Checked checked, Set<String> variables) {
    this.checked = checked;
    this.variables = variables;
  }

  Program program() {
    CelStep root = step(checked.root(), Map.of());
    return new Program(root, slots);
  }

  private CelStep step(CelExpr node, Map<String, Integer> locals) {
    return step(node, locals, node);
  }

  /** The chain is the longest run of selections that the node begins. */
  private CelStep step(CelExpr node, Map<String, Integer> locals, CelExpr chain) {
    return switch (node.getKind()) {
      case CONSTANT -> constant(value(node.constant()));
      case IDENT -> identifier(node.ident().name(), locals, chain);
      case SELECT ->
          access(
              node,
              constant(node.select().field()),
              node.select().testOnly() ? Access.Mode.TEST : Access.Mode.REQUIRED,
              locals,
              chain);
      case CALL -> call(node, locals, chain);
      case LIST -> list(node, locals);
      case MAP -> map(node, locals);
      case COMPREHENSION -> loop(node, locals);
      case STRUCT, NOT_SET ->
          throw new IllegalStateException("the checker passed a " + node.getKind());
    };
  }

  private static CelStep constant(Object value) {
    return _ -> value;
  }

  private static Object value(CelConstant constant) {
    return switch (constant.getKind()) {
      case BOOLEAN_VALUE -> constant.booleanValue();
      case INT64_VALUE -> constant.int64Value();
      case UINT64_VALUE -> constant.uint64Value();
      case DOUBLE_VALUE -> constant.doubleValue();
      case STRING_VALUE -> constant.stringValue();
      case BYTES_VALUE -> new Bytes(constant.bytesValue().toByteArray());
      default -> CelMarker.NULL;
    };
  }

  private CelStep identifier(String name, Map<String, Integer> locals, CelExpr chain) {
    Integer local = locals.get(name);
    if (local != null) {
      int slot = local;
      return frame -> {
        if (frame.locals()[slot] instanceof CelFailure failure) {
          throw failure;
        }
        return frame.locals()[slot];
      };
    }
    String global = name.startsWith(".") ? name.substring(1) : name;
    if (!variables.contains(global)) {
      return constant(new TypeValue(global));
    }
    String missing = CelTrees.path(chain);
    return frame -> {
      Object value = frame.variables().apply(global);
      if (value == null) {
        throw CelFailure.pending(missing);
      }
      return value;
    };
  }

  private CelStep access(
      CelExpr node, CelStep key, Access.Mode mode, Map<String, Integer> locals, CelExpr chain) {
    CelExpr operand = CelTrees.children(node).getFirst();
    // What `?` or has() asks about may stay absent, so only the part before it is waited for.
    CelExpr awaited = mode == Access.Mode.REQUIRED ? chain : operand;
    boolean awaits = mode == Access.Mode.REQUIRED && isPlainlyInResource(operand, locals);
    return new Access(
        step(operand, locals, awaited),
        key,
        awaits ? Access.Mode.AWAITED : mode,
        CelTrees.path(chain),
        site(node, CelTrees.path(node)));
  }

  /** Whether the node is {@code resources.?id}, or is reached from it with no other {@code ?}. */
  private static boolean isPlainlyInResource(CelExpr node, Map<String, Integer> locals) {
    if (CelTrees.function(node).equals("_?._")) {
      return CelTrees.identifier(CelTrees.children(node).getFirst()).equals(IncludedResources.NAME)
          && !locals.containsKey(IncludedResources.NAME);
    }
    return (CelTrees.selectedField(node).isPresent() || CelTrees.function(node).equals("_[_]"))
        && isPlainlyInResource(CelTrees.children(node).getFirst(), locals);
  }

  private CelStep call(CelExpr node, Map<String, Integer> locals, CelExpr chain) {
    String function = CelTrees.function(node);
    List<CelExpr> written = CelTrees.operands(node.call());
    if (Set.of("_[_]", "_[?_]", "_?._").contains(function)) {
      return access(
          node,
          step(written.getLast(), locals),
          function.contains("?") ? Access.Mode.OPTIONAL : Access.Mode.REQUIRED,
          locals,
          chain);
    }
    List<CelStep> operands = written.stream().map(operand -> step(operand, locals)).toList();
    if (function.equals("_+_")
        && CelTrees.identifier(written.getFirst()).equals("@result")
        && CelTrees.isList(written.getLast())) {
      return Intrinsics.append(operands.getFirst(), operands.getLast());
    }
    CallSite site = site(node, function);
    CelStep intrinsic = Intrinsics.of(operands, site);
    return intrinsic != null ? intrinsic : new Call(operands, checked.candidates(node), site);
  }

  private CelStep list(CelExpr node, Map<String, Integer> locals) {
    List<CelStep> items = node.list().elements().stream().map(item -> step(item, locals)).toList();
    Set<Integer> optional = Set.copyOf(node.list().optionalIndices());
    CallSite site = site(node, "[?...]");
    return frame -> {
      frame.budget().items(1L + items.size());
      var list = new ArrayList<Object>(items.size());
      for (int i = 0; i < items.size(); i++) {
        Object item = items.get(i).run(frame);
        if (optional.contains(i)) {
          Intrinsics.optional(item, site).ifPresent(list::add);
        } else {
          list.add(item);
        }
      }
      return list;
    };
  }

  private CelStep map(CelExpr node, Map<String, Integer> locals) {
    record Entry(CelStep key, CelStep value, boolean optional) {}
    var entries = new ArrayList<Entry>();
    for (var entry : node.map().entries()) {
      entries.add(
          new Entry(step(entry.key(), locals), step(entry.value(), locals), entry.optionalEntry()));
    }
    CallSite site = site(node, "{?...}");
    return frame -> {
      var map = new BuiltMap(frame.budget());
      for (Entry entry : entries) {
        Object key = entry.key().run(frame);
        Object value = entry.value().run(frame);
        if (entry.optional()) {
          frame.budget().charge(1);
          Intrinsics.optional(value, site)
              .ifPresentOrElse(present -> map.put(key, present), () -> map.remove(key));
        } else {
          map.put(key, value);
        }
      }
      return map;
    };
  }

  private CelStep loop(CelExpr node, Map<String, Integer> locals) {
    CelComprehension loop = node.comprehension();
    int slot = slots;
    slots += 3;
    var after = new HashMap<>(locals);
    after.put(loop.accuVar(), slot);
    var inside = new HashMap<>(after);
    inside.put(loop.iterVar(), slot + 1);
    inside.put(loop.iterVar2(), slot + 2);
    return new Loop(
        slot,
        !loop.iterVar2().isEmpty(),
        step(loop.iterRange(), locals),
        step(loop.accuInit(), locals),
        step(loop.loopCondition(), inside),
        step(loop.loopStep(), inside),
        step(loop.result(), after),
        site(node, "a macro's range"));
  }

  private CallSite site(CelExpr node, String operation) {
    boolean member = !CelTrees.function(node).isEmpty() && node.call().target().isPresent();
    return new CallSite(
        operation, member, checked.parsed().snippet(), checked.parsed().placeOf(node).start());
  }
}
