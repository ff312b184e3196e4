package dev.jackdaw.core.schema;

/** kro's own kinds. */
public final class KroKinds {
  public static final ResourceType DEFINITION =
      new ResourceType(
          new ApiKind("kro.run", "v1alpha1", "ResourceGraphDefinition"),
          "resourcegraphdefinitions",
          false);
  public static final ResourceType REVISION =
      new ResourceType(
          new ApiKind("internal.kro.run", "v1alpha1", "GraphRevision"), "graphrevisions", false);

  public static final ResourceType GRAPH =
      new ResourceType(new ApiKind("kro.run", "v1alpha1", "Graph"), "graphs", true);

  private KroKinds() {}
}
