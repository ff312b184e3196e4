package dev.jackdaw.console;

import dev.jackdaw.authoring.workspace.BundledFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The files of the page. No path outside these lists is ever read. */
final class Assets {
  private static final String LIT = "/META-INF/resources/webjars/lit-html/3.3.2/";

  private static final List<String> OF_LIT =
      List.of("lit-html.js", "directive.js", "directive-helpers.js", "directives/repeat.js");

  static final List<String> OURS =
      List.of(
          "index.html",
          "icon.svg",
          "theme.css",
          "page.css",
          "instance.css",
          "api.js",
          "app.js",
          "definitions.js",
          "frame.js",
          "graph.js",
          "instance.js",
          "instances.js",
          "keyboard.js",
          "route.js",
          "stream.js",
          "widgets.js");

  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  record Asset(String contentType, String text) {}

  private Assets() {}

  static Optional<Asset> at(String path) {
    String wanted = path.equals("/") ? "/index.html" : path;
    return Stream.concat(
            OURS.stream().filter(name -> wanted.equals("/" + name)).map("page/"::concat),
            OF_LIT.stream().filter(name -> wanted.equals("/lit/" + name)).map(LIT::concat))
        .findFirst()
        .map(
            name ->
                new Asset(
                    TYPES.get(name.substring(name.lastIndexOf('.') + 1)) + "; charset=utf-8",
                    BundledFiles.text(Assets.class, name)));
  }
}
