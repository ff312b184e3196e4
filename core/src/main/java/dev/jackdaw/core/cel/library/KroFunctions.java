package dev.jackdaw.core.cel.library;

import dev.jackdaw.core.cel.type.ObjectType;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.BuiltMap;
import dev.jackdaw.core.cel.value.Bytes;
import dev.jackdaw.core.cel.value.CelCondition;
import dev.jackdaw.core.cel.value.CelFailure;
import dev.jackdaw.core.cel.value.CelMarker;
import dev.jackdaw.core.cel.value.MapValue;
import dev.jackdaw.core.cel.value.TypeValue;
import dev.jackdaw.core.cel.value.Values;
import java.util.List;
import java.util.function.Consumer;

/** The functions that only a definition has. */
final class KroFunctions {
  private KroFunctions() {}

  static void declare(CelDeclarations all) {
    Hashes.declare(all);
    JsonText.declare(all);
    all.global("omit() dyn", _ -> CelMarker.OMIT);
    all.global("base64.encode(bytes) string", a -> a.newText(a.bytes(0).base64()));
    all.global("base64.decode(string) bytes", a -> Bytes.fromBase64(a.newText(a.string(0))));
    all.member(
        "merge(map(K, V), map(K, V)) map(K, V)", a -> merge(a.map(0), a.map(1), false, a.budget()));
    all.member(
        "deepMerge(dyn, dyn) dyn",
        a -> {
          if (a.get(0) instanceof MapValue left && a.get(1) instanceof MapValue right) {
            return merge(left, right, true, a.budget());
          }
          throw new CelFailure("both sides must be maps or objects");
        });
    all.global(
        "lists.setAtIndex(list(T), int, T) list(T)",
        a -> edited(a, list -> list.set(a.position(1, list.size() - 1), a.get(2))));
    all.global(
        "lists.insertAtIndex(list(T), int, T) list(T)",
        a -> edited(a, list -> list.add(a.position(1, list.size()), a.get(2))));
    all.global(
        "lists.removeAtIndex(list(T), int) list(T)",
        a -> edited(a, list -> list.remove(a.position(1, list.size() - 1))));

    all.type("Condition", ObjectType.CONDITION);
    all.global("runtime.newCondition(map(string, dyn)) Condition", KroFunctions::newCondition);
    all.global("runtime.condition(dyn, string) Condition", KroFunctions::findCondition);
  }

  private static Object edited(Arguments a, Consumer<List<Object>> edit) {
    List<Object> list = a.copy(0);
    edit.accept(list);
    return list;
  }

  private static MapValue merge(MapValue left, MapValue right, boolean deep, Budget budget) {
    BuiltMap merged = BuiltMap.copyOf(left, budget);
    for (Object key : right.keys()) {
      Object value = right.at(key);
      if (deep && value instanceof MapValue inner && merged.get(key) instanceof MapValue earlier) {
        value = merge(earlier, inner, true, budget);
      }
      merged.put(key, value);
    }
    return merged;
  }

  private static Object newCondition(Arguments a) {
    for (Object key : a.map(0).keys()) {
      if (!(a.map(0).at(key) instanceof String)) {
        throw new CelFailure(key + " must be a string, not " + TypeValue.of(a.map(0).at(key)));
      }
    }
    CelCondition condition = conditionOf(a.map(0));
    if (condition.type().isEmpty()) {
      throw new CelFailure("a condition needs a type that is not empty");
    }
    if (!CelCondition.STATUSES.contains(condition.status())) {
      throw new CelFailure("a condition's status can only be True, False or Unknown");
    }
    return condition;
  }

  private static Object findCondition(Arguments a) {
    if (!(a.get(0) instanceof MapValue object)) {
      throw new CelFailure("the first argument must be an object");
    }
    if (object.get("status") instanceof MapValue status
        && status.get("conditions") instanceof List<?> conditions) {
      for (Object item : conditions) {
        if (item instanceof MapValue condition
            && Values.equal(a.string(1), textOf(condition, "type"), a.budget())) {
          return conditionOf(condition);
        }
        a.budget().charge(1);
      }
    }
    return new CelCondition("", "", "", "");
  }

  private static CelCondition conditionOf(MapValue map) {
    return new CelCondition(
        textOf(map, "type"), textOf(map, "status"), textOf(map, "reason"), textOf(map, "message"));
  }

  private static String textOf(MapValue map, String key) {
    return map.get(key) instanceof String text ? text : "";
  }
}
