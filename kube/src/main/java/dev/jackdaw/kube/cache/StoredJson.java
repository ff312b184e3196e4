package dev.jackdaw.kube.cache;

import java.util.List;

/** JSON in one of the forms in which a cache holds it. */
sealed interface StoredJson permits PackedJson, SplitJson {
  /** The caller must not modify the result. */
  byte[] json();

  /** All that this keeps in memory. Other objects may use the same pieces. */
  List<PackedJson> pieces();
}
