package dev.jackdaw.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.kube.rest.ApiServer;
import dev.jackdaw.kube.rest.Connection;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The requests that are answered without the cluster. */
class ConsoleServerTest {
  @AutoClose private static ApiServer server;
  @AutoClose private static Console console;

  @AutoClose
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    String unused =
        """
        current-context: test
        contexts: [{name: test, context: {cluster: test}}]
        clusters: [{name: test, cluster: {server: 'http://cluster.invalid'}}]
        """;
    server = ApiServer.connect(Connection.to(Files.writeString(folder.resolve("config"), unused)));
    console =
        new Console(server, new Console.Options(0, "default", Optional.empty(), Limits.DEFAULTS));
  }

  @Test
  void everyFileOfThePageAndEveryModuleThatItImportsIsServed() throws Exception {
    assertThat(PageTypesTest.PAGE.toFile().list()).containsExactlyInAnyOrderElementsOf(Assets.OURS);
    Pattern imports = Pattern.compile("from ?['\"]([./][^'\"]+)['\"]");
    var pending =
        new ArrayDeque<>(Assets.OURS.stream().map(name -> URI.create("/" + name)).toList());
    var served = new HashSet<URI>();
    for (URI path = pending.poll(); path != null; path = pending.poll()) {
      if (served.add(path)) {
        HttpResponse<String> file = get(path.toString(), "");
        assertThat(file.statusCode()).as("%s", path).isEqualTo(200);
        imports
            .matcher(file.body())
            .results()
            .map(found -> found.group(1))
            .map(path::resolve)
            .forEach(pending::add);
      }
    }
    assertThat(served).contains(URI.create("/lit/directive-helpers.js"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /                                  | false | 200 | <title>Jackdaw
          /api/instances                     | false | 401 | Open the link
          /api/instances?token=TOKEN         | false | 401 | Open the link
          /api/v1/secrets                    | true  | 404 | no such page
          /../Console.class                  | true  | 404 | no such page
          /lit/package.json                  | true  | 404 | no such page
          /api/instances?page=last           | true  | 400 | must be a number
          /api/instances?namespace=a%2Fb     | true  | 400 | A namespace has
          /api/instance?kind=webapps.kro.run | true  | 400 | has no name
          /api/instances?search=LONG         | true  | 400 | longer than 4096
          """)
  void eachAnswerSaysWhyAndCarriesThePolicy(
      String target, boolean hasToken, int status, String text) throws Exception {
    String token = console.link().getFragment().replace("/?token=", "");
    HttpResponse<String> response =
        get(
            target.replace("TOKEN", token).replace("LONG", "x".repeat(5000)),
            hasToken ? token : "");

    assertThat(response.statusCode()).isEqualTo(status);
    assertThat(response.body()).contains(text).doesNotContain(token);
    assertThat(response.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "frame-ancestors 'none'")
        .doesNotContain("unsafe");
    assertThat(response.headers().firstValue("Referrer-Policy")).contains("no-referrer");
    assertThat(response.headers().firstValue("Set-Cookie")).isEmpty();
  }

  private static HttpResponse<String> get(String target, String token) throws Exception {
    return CLIENT.send(
        HttpRequest.newBuilder(URI.create("http://" + console.link().getAuthority() + target))
            .header("Authorization", "Bearer " + token)
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
