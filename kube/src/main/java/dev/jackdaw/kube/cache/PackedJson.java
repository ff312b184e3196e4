package dev.jackdaw.kube.cache;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.MapMaker;
import dev.jackdaw.core.child.ApplySetLabels;
import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import dev.jackdaw.core.graph.GraphMarks;
import dev.jackdaw.core.schema.ApiKind;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * An object's JSON, held as a {@link Delta} from a sibling's where that saves at least half. The
 * objects that one template makes differ in little more than their names and UIDs, so each of them
 * then takes a few hundred bytes, however large the template is.
 */
final class PackedJson implements StoredJson {
  /** For each family, the last member that was kept whole, for as long as anything uses it. */
  private static final Map<Family, PackedJson> BASES = new MapMaker().weakValues().makeMap();

  /** Several caches may select one object. Fewer bytes than this are not worth a lookup. */
  private static final int SHORTEST_INTERNED = 512;

  /** Names, UIDs and times take less. A longer delta may mean that the template has changed. */
  private static final int USUAL_DELTA = 1024;

  /** A base is replaced once such deltas have cost this many times its own length. */
  private static final int COPIES_BEFORE_REPLACING = 4;

  private static final Interner<PackedJson> INTERNED = Interners.newWeakInterner();

  /** Null if {@link #bytes} is the JSON itself. */
  private final @Nullable PackedJson base;

  private final byte[] bytes;

  /** How many entries that use this have yet to give their budget back. */
  int budgetedUsers;

  /** The sum of the unusually long deltas from this base. */
  private int lengthOfPoorFits;

  /** The order of length is kept apart, so that a small object never keeps a large one alive. */
  private record Family(int template, int orderOfLength) {}

  private PackedJson(@Nullable PackedJson base, byte[] bytes) {
    this.base = base;
    this.bytes = bytes;
  }

  /** Takes ownership of {@code json}, which is the object's text. */
  static PackedJson of(ObjectNode object, byte[] json) {
    return of(object, (int) Json.valuesIn(object), json);
  }

  /** Packs one of the object's long strings, against the one at the same position in a sibling. */
  static PackedJson ofString(ObjectNode object, int position, byte[] json) {
    return of(object, -position, json);
  }

  /** Texts are siblings only if their {@code shape} is equal too. */
  private static PackedJson of(ObjectNode object, int shape, byte[] json) {
    if (ApiKind.of(object).isSecret()) {
      // As a base, its values would stay in memory after it had been deleted or rotated.
      return new PackedJson(null, json).interned();
    }
    Family family = familyOf(object, shape, json.length);
    PackedJson sibling = BASES.get(family);
    if (sibling != null) {
      if (Arrays.equals(sibling.bytes, json)) {
        return sibling;
      }
      byte[] delta = Delta.between(sibling.bytes, json);
      if (delta.length <= json.length / 2 && sibling.admits(delta)) {
        return new PackedJson(sibling, delta).interned();
      }
    }
    PackedJson whole = new PackedJson(null, json).interned();
    BASES.put(family, whole);
    return whole;
  }

  @Override
  public byte[] json() {
    return base == null ? bytes : Delta.apply(base.bytes, bytes);
  }

  @Override
  public List<PackedJson> pieces() {
    return base == null ? List.of(this) : List.of(this, base);
  }

  /** Without the base. */
  int ownLength() {
    return bytes.length;
  }

  /** Guesses which objects come from one template. A wrong guess only costs memory. */
  private static Family familyOf(ObjectNode object, int shape, int length) {
    Metadata metadata = Metadata.of(object);
    int template =
        Objects.hash(
            Json.text(object.path("kind")),
            metadata.label(ApplySetLabels.INSTANCE_KIND),
            metadata.label(GraphMarks.NODE_ID),
            shape);
    return new Family(template, (int) (4 * Math.log(length)));
  }

  private synchronized boolean admits(byte[] delta) {
    lengthOfPoorFits += delta.length > USUAL_DELTA ? delta.length : 0;
    if (lengthOfPoorFits <= COPIES_BEFORE_REPLACING * bytes.length) {
      return true;
    }
    lengthOfPoorFits = 0;
    return false;
  }

  private PackedJson interned() {
    return bytes.length < SHORTEST_INTERNED ? this : INTERNED.intern(this);
  }

  /** Equal if packed alike. The same JSON may also be packed from another base. */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return other instanceof PackedJson that
        && base == that.base
        && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }
}
