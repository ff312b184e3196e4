package dev.jackdaw.api;

import dev.jackdaw.authoring.lint.NestedInstances;
import dev.jackdaw.authoring.render.Observed;
import dev.jackdaw.authoring.render.Rendering;
import dev.jackdaw.authoring.workspace.Inputs;
import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.core.schema.BuiltInKinds;
import dev.jackdaw.core.simulate.Assumptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Definitions, instances and CRDs, compiled together as {@code jackdaw validate} compiles them.
 * Immutable, and safe to share among threads.
 *
 * {@snippet :
 * Project project = Project.read(Path.of("examples/nginx-app"));
 * Manifest deployment = project.render().getFirst().objects("deployment").getFirst();
 * Object replicas = deployment.at("/spec/replicas").orElseThrow();
 * }
 */
public final class Project {
  private final Workspace workspace;

  private Project(Workspace workspace) {
    this.workspace = workspace;
  }

  /**
   * Reads files and folders. Mistakes in them are {@link #diagnostics()}, and throw nothing.
   *
   * @throws UncheckedIOException if a path cannot be read
   */
  public static Project read(Path first, Path... more) {
    Builder builder = builder().path(first);
    List.of(more).forEach(builder::path);
    return builder.build();
  }

  /** Returns an empty builder. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns every mistake, by file and position. */
  public List<Diagnostic> diagnostics() {
    return Diagnostic.of(withNested(workspace.problems()));
  }

  /**
   * Returns the CRD that each definition generates.
   *
   * @throws InvalidProjectException if there are {@link #diagnostics()}
   */
  public List<Manifest> crds() {
    require(withNested(workspace.problems()));
    return workspace.apis().stream().map(api -> new Manifest(api.crd())).toList();
  }

  /** Renders with nothing observed. See {@link #render(String)}. */
  public List<RenderedInstance> render() {
    return render("");
  }

  /**
   * Renders every instance, and then every Graph, as {@code jackdaw render} does, in the order
   * read. One with no namespace is in {@code default}.
   *
   * @param observed YAML or JSON of live state and referenced objects
   * @throws InvalidProjectException if there are {@link #diagnostics()}, an instance has no
   *     definition, or {@code observed} has a mistake
   */
  public List<RenderedInstance> render(String observed) {
    require(withNested(workspace.problemsWithUndefined(Set.of())));
    var state = new Observed(Inputs.of("<observed>", observed));
    require(state.problems());
    return workspace.instancesAndGraphs().stream()
        .map(
            instance ->
                new RenderedInstance(
                    Rendering.of(
                        instance,
                        "default",
                        state,
                        workspace.kinds(),
                        Assumptions.converging(Limits.DEFAULTS))))
        .toList();
  }

  private List<Problem> withNested(List<Problem> problems) {
    return Stream.concat(problems.stream(), NestedInstances.problems(workspace).stream())
        .sorted(Problem.IN_READING_ORDER)
        .toList();
  }

  private static void require(List<Problem> none) {
    if (!none.isEmpty()) {
      throw new InvalidProjectException(Diagnostic.of(none));
    }
  }

  /** Gathers a project's inputs. For use by one thread. */
  public static final class Builder {
    private static final Path HERE = Path.of("");

    private final List<Path> paths = new ArrayList<>();
    private final List<Path> crds = new ArrayList<>();
    private Inputs texts = Inputs.NONE;

    private Builder() {}

    /** Adds a file, or a folder and all below it. */
    public Builder path(Path path) {
      paths.add(path);
      return this;
    }

    /** Adds YAML or JSON, under the name that diagnostics will give it. */
    public Builder text(String name, String text) {
      texts = texts.and(Inputs.of(name, text));
      return this;
    }

    /** Adds a file or a folder of which only the CRDs count. */
    public Builder crds(Path path) {
      crds.add(path);
      return this;
    }

    /** Has no effect, because {@code omit()} is always allowed. */
    public Builder allowOmit() {
      return this;
    }

    /**
     * Reads and compiles.
     *
     * @throws UncheckedIOException if a path cannot be read
     * @throws IllegalStateException if no path or text was added
     */
    public Project build() {
      Inputs inputs = Inputs.read(paths, HERE, InputStream.nullInputStream()).and(texts);
      if (inputs.names().isEmpty()) {
        throw new IllegalStateException("a project needs a path or a text");
      }
      Workspace workspace =
          Workspace.load(
              inputs,
              inputs.readCrds(crds, HERE, InputStream.nullInputStream()),
              new BuiltInKinds(),
              Compiler.Options.DEFAULTS);
      if (!workspace.failures().isEmpty()) {
        throw new UncheckedIOException(new IOException(String.join("; ", workspace.failures())));
      }
      return new Project(workspace);
    }
  }
}
