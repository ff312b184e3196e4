package dev.jackdaw.lsp;

import dev.jackdaw.authoring.workspace.Problem;
import dev.jackdaw.authoring.workspace.Workspace;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.schema.Catalog;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * What the command line decides. Nothing that an editor sends, and no file, can change it.
 *
 * @param crds absolute paths of more files and folders, of which only the CRDs count
 * @param served the built-in kinds, or a cluster's
 * @param lint what {@code jackdaw lint} reports about a workspace
 */
public record Settings(
    List<Path> crds,
    Catalog served,
    Compiler.Options options,
    Function<Workspace, List<Problem>> lint) {}
