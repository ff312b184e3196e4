package dev.jackdaw.core.cel.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.jackdaw.core.cel.type.Type.Opaque;
import dev.jackdaw.core.cel.value.Budget;
import dev.jackdaw.core.cel.value.BuiltMap;
import dev.jackdaw.core.cel.value.MapValue;
import dev.jackdaw.core.cel.value.OpaqueValue;
import dev.jackdaw.core.cel.value.Values;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An absolute URL or an absolute path. Java's URI is stricter than Kubernetes, which takes a space
 * in a path, so this is parsed here.
 *
 * @param host with its port
 */
record Url(String scheme, String user, String host, String path, String query, String fragment)
    implements OpaqueValue {
  private static final Opaque TYPE = new Opaque("kubernetes.URL");
  private static final Pattern SCHEME = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]*+:");
  private static final Pattern USER = Pattern.compile("[\\w.:~!$&'()*+,;=%@-]*+");
  private static final Pattern HOST =
      Pattern.compile("[\\w.:~!$&'()*+,;=%<>\"\\[\\]\\P{ASCII}-]*+");
  private static final Pattern PORT = Pattern.compile(":(\\d*+)\\z");
  private static final Pattern BAD_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");
  private static final Pattern ESCAPED_ASCII = Pattern.compile("%(?!25)[0-7]");
  private static final Pattern ESCAPED_PATH = Pattern.compile("[\\w.~!$&'()*+,;=:@\\[\\]%/-]*+");
  private static final CharMatcher CONTROL =
      CharMatcher.inRange('\0', '\037').or(CharMatcher.is('\177'));

  static void declare(CelDeclarations all) {
    all.parsed("URL", TYPE, "url", "isURL", "an absolute URL or path", Url::parse);
    part(all, "getScheme", Url::scheme);
    part(all, "getHost", Url::host);
    part(all, "getHostname", Url::hostname);
    part(all, "getPort", Url::port);
    part(all, "getEscapedPath", Url::escapedPath);
    all.member(
        "getQuery(URL) map(string, list(string))", a -> a.get(0, Url.class).parameters(a.budget()));
  }

  private static void part(CelDeclarations all, String name, Function<Url, String> part) {
    all.member(name + "(URL) string", a -> a.newText(part.apply(a.get(0, Url.class))));
  }

  /** Kubernetes judges the text as a request's target, which has no fragment, and then reads it. */
  static Optional<Url> parse(String text) {
    int hash = text.indexOf('#');
    return parse(text, "", true)
        .flatMap(
            _ ->
                hash < 0
                    ? parse(text, "", false)
                    : parse(text.substring(0, hash), text.substring(hash + 1), false));
  }

  private static Optional<Url> parse(String text, String fragment, boolean asTarget) {
    Matcher prefix = SCHEME.matcher(text);
    String scheme =
        prefix.lookingAt() ? Ascii.toLowerCase(text.substring(0, prefix.end() - 1)) : "";
    List<String> parts =
        Splitter.on('?').limit(2).splitToList(text.substring(scheme.isEmpty() ? 0 : prefix.end()));
    String rest = parts.getFirst();
    String query = parts.size() > 1 ? parts.getLast() : "";
    if (CONTROL.matchesAnyOf(text)) {
      return Optional.empty();
    }
    if (!rest.startsWith("/") && !text.equals("*")) {
      return scheme.isEmpty()
          ? Optional.empty()
          : Optional.of(new Url(scheme, rest, "", "", query, fragment));
    }
    String authority = "";
    if (rest.startsWith("//") && (!scheme.isEmpty() || (!asTarget && !rest.startsWith("///")))) {
      int slash = rest.indexOf('/', 2);
      authority = rest.substring(2, slash < 0 ? rest.length() : slash);
      rest = rest.substring(2 + authority.length());
    }
    int at = authority.lastIndexOf('@');
    String user = authority.substring(0, Math.max(0, at));
    String host = authority.substring(at + 1);
    boolean valid =
        USER.matcher(user).matches()
            && isHost(host, scheme)
            && Stream.of(user, host, rest).noneMatch(BAD_ESCAPE.asPredicate());
    return valid
        ? Optional.of(
            new Url(scheme, user, new String(unescape(host), UTF_8), rest, query, fragment))
        : Optional.empty();
  }

  private static boolean isHost(String host, String scheme) {
    if (!HOST.matcher(host).matches() || ESCAPED_ASCII.matcher(host).find()) {
      return false;
    }
    String name = PORT.matcher(host).replaceFirst("");
    if (name.startsWith("[") && name.endsWith("]")) {
      String address = name.substring(1, name.length() - 1).replaceFirst("%25.+", "");
      return address.contains(":") && Ip.isAddress(address);
    }
    // Outside HTTP, a list of hosts such as a:1,b:2 is allowed.
    boolean mayHoldColons = name.length() < host.length() && !scheme.matches("https?");
    return !name.contains("[") && (mayHoldColons || !name.contains(":"));
  }

  private String hostname() {
    String name = PORT.matcher(host).replaceFirst("");
    return name.startsWith("[") && name.endsWith("]") ? name.substring(1, name.length() - 1) : name;
  }

  private String port() {
    Matcher port = PORT.matcher(host);
    return port.find() ? host.substring(port.start() + 1) : "";
  }

  private String escapedPath() {
    if (ESCAPED_PATH.matcher(path).matches()) {
      return path;
    }
    var escaped = new StringBuilder();
    for (byte next : unescape(path)) {
      boolean plain =
          next > 0 && (Character.isLetterOrDigit(next) || "-_.~$&+,/:;=@".indexOf(next) >= 0);
      escaped.append(
          plain
              ? Character.toString(next)
              : "%" + HexFormat.of().withUpperCase().toHexDigits(next));
    }
    return escaped.toString();
  }

  private MapValue parameters(Budget budget) {
    var parameters = new BuiltMap(budget);
    for (String pair : Splitter.on('&').omitEmptyStrings().split(query)) {
      budget.entries(2);
      if (!pair.contains(";") && !BAD_ESCAPE.matcher(pair).find()) {
        List<String> sides =
            Splitter.on('=')
                .limit(2)
                .splitToStream(pair.replace('+', ' '))
                .map(side -> new String(unescape(side), UTF_8))
                .toList();
        if (!parameters.has(sides.getFirst())) {
          parameters.put(sides.getFirst(), new ArrayList<>());
        }
        Values.items((List<?>) parameters.at(sides.getFirst()))
            .add(sides.size() > 1 ? sides.getLast() : "");
      }
    }
    return parameters;
  }

  private static byte[] unescape(String text) {
    byte[] escaped = text.getBytes(UTF_8);
    var plain = new ByteArrayOutputStream();
    int at = 0;
    while (at < escaped.length) {
      plain.write(
          escaped[at] == '%'
              ? HexFormat.fromHexDigits(new String(escaped, at + 1, 2, UTF_8))
              : escaped[at]);
      at += escaped[at] == '%' ? 3 : 1;
    }
    return plain.toByteArray();
  }

  @Override
  public Opaque type() {
    return TYPE;
  }

  @Override
  public int weight() {
    return Stream.of(scheme, user, host, path, query, fragment).mapToInt(String::length).sum();
  }
}
