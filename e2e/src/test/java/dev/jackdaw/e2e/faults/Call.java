package dev.jackdaw.e2e.faults;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Metadata;
import java.net.URI;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** One HTTP request to the API server. Header names are in lower case. */
record Call(String method, String uri, Map<String, String> headers, String body) {
  private static final Pattern RESOURCE =
      Pattern.compile("/(?:api|apis/[^/]+)/[^/]+/(?:namespaces/([^/]+)/)?([^/]+)(?:/([^/]+))?.*");

  /** What a request is about. */
  enum Subject {
    CHILD,
    INSTANCE,
    /** A definition, an XRD, a Composition, a revision or a CRD. */
    DEFINITION,
    LEASE,
    OTHER
  }

  boolean isWrite() {
    return !method.equals("GET");
  }

  boolean isWatch() {
    return uri.contains("watch=true");
  }

  /** The controller creates a child by an apply that demands a version which nothing has. */
  boolean isCreate() {
    return method.equals("POST")
        || (method.equals("PATCH") && Metadata.of(json()).resourceVersion().equals("1"));
  }

  /** A create, or an apply to an object as it was seen, which is how one is taken back. */
  boolean mayAddChild() {
    return key().filter(key -> Kind.WITNESSED.contains(key.kind())).isPresent()
        && method.equals("PATCH")
        && !Metadata.of(json()).resourceVersion().isEmpty();
  }

  /** Empty at cluster scope, and for a kind that the harness does not know. */
  String namespace() {
    return key().map(Key::namespace).orElse("");
  }

  JsonNode json() {
    return Json.parse(body);
  }

  Call withBody(JsonNode other) {
    return new Call(method, uri, headers, other.toString());
  }

  Call asDryRun() {
    return new Call(method, uri + (uri.contains("?") ? "&" : "?") + "dryRun=All", headers, body);
  }

  Subject subject() {
    Optional<Kind> kind = key().map(Key::kind);
    if (kind.filter(Kind.INSTANCES::contains).isPresent()) {
      return Subject.INSTANCE;
    } else if (kind.filter(Kind.WITNESSED::contains).isPresent()) {
      return Subject.CHILD;
    } else if (uri.contains("/leases")) {
      return Subject.LEASE;
    }
    return uri.matches(".*/([a-z]+definitions|[a-z]+revisions|compositions).*")
        ? Subject.DEFINITION
        : Subject.OTHER;
  }

  /** Its name is empty for a whole collection. */
  Optional<Key> key() {
    Matcher parts = RESOURCE.matcher(URI.create(uri).getPath());
    if (!parts.matches()) {
      return Optional.empty();
    }
    String namespace = Objects.toString(parts.group(1), "");
    String name = Objects.toString(parts.group(3), "");
    return Arrays.stream(Kind.values())
        .filter(kind -> kind.plural().equals(parts.group(2)))
        .map(kind -> new Key(kind, namespace, name))
        .findFirst();
  }

  @Override
  public String toString() {
    String verb = isWatch() ? "WATCH" : isCreate() ? "CREATE" : method;
    String path =
        URI.create(uri).getPath().replaceFirst("^/(api|apis/[^/]+)/[^/]+/(namespaces/)?", "");
    Matcher detail =
        Pattern.compile("(?:fieldManager|fieldSelector)=([^&]+)")
            .matcher(URI.create(uri).getSchemeSpecificPart());
    return verb
        + " "
        + path
        + (uri.contains("dryRun") ? " as a dry run" : "")
        + (detail.find() ? " (" + detail.group(1) + ")" : "");
  }
}
