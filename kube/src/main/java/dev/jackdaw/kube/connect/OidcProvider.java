package dev.jackdaw.kube.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jackdaw.core.document.Json;
import dev.jackdaw.core.document.Yaml;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import okhttp3.FormBody;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The {@code auth-provider} named {@code oidc}, which is the only one that kubectl still has. */
final class OidcProvider {
  private static final Logger LOG = LoggerFactory.getLogger(OidcProvider.class);
  private static final String ID_TOKEN = "id-token";
  private static final String REFRESH_TOKEN = "refresh-token";
  private static final String ISSUER = "idp-issuer-url";
  private static final Duration MARGIN = Duration.ofSeconds(10);
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final int LARGEST_ANSWER = 1 << 20;

  private final Supplier<Section> latestUser;
  private final Environment environment;

  /** Every version of the provider's {@code config} so far. Older ones may hold used-up tokens. */
  private final Set<JsonNode> seen = new HashSet<>();

  private Section newest;

  OidcProvider(Section user, Supplier<Section> latestUser, Environment environment) {
    this.latestUser = latestUser;
    this.environment = environment;
    String name = user.section("auth-provider").text("name");
    if (!name.equals("oidc")) {
      throw user.fault(
          "the `auth-provider` \"%s\" is not supported: use its credential plugin, under `exec`"
              .formatted(name));
    }
    newest = user.section("auth-provider").section("config");
    seen.add(newest.node());
  }

  /** Prefers the file's tokens only if they are new to us, as when kubectl has renewed them. */
  synchronized Renewing.Timed<String> idToken() {
    Section inFile = latestUser.get().section("auth-provider").section("config");
    if (seen.add(inFile.node())) {
      newest = inFile;
    }
    Section config = newest;
    if (config.has(ID_TOKEN)) {
      Renewing.Timed<String> stored = timed(config.text(ID_TOKEN), config);
      if (stored.expiry().isAfter(environment.clock().instant())) {
        return stored;
      }
    }
    if (!config.has(REFRESH_TOKEN)) {
      throw config.fault("`id-token` has expired, and there is no `refresh-token`: log in again");
    }
    JsonNode answer = refresh(config);
    Renewing.Timed<String> renewed = timed(Json.text(answer.path("id_token")), config);
    ObjectNode fields = ((ObjectNode) config.node()).deepCopy().put(ID_TOKEN, renewed.value());
    String refreshToken = Json.text(answer.path("refresh_token"));
    if (!refreshToken.isEmpty()) {
      fields.put(REFRESH_TOKEN, refreshToken);
    }
    newest = new Section(fields, config.file(), config.place());
    seen.add(fields);
    save(newest);
    return renewed;
  }

  private static Renewing.Timed<String> timed(String token, Section config) {
    String[] parts = token.split("\\.", -1);
    try {
      if (parts.length == 3) {
        long seconds = Json.parse(Base64.getUrlDecoder().decode(parts[1])).path("exp").asLong(0);
        return new Renewing.Timed<>(token, Instant.ofEpochSecond(seconds).minus(MARGIN));
      }
    } catch (IllegalArgumentException | JacksonException _) {
      // Reported below, without the parser's quotation.
    }
    throw config.fault("the ID token is not a JWT: log in again");
  }

  private JsonNode refresh(Section config) {
    String discovery =
        config.text(ISSUER).replaceFirst("/$", "") + "/.well-known/openid-configuration";
    try {
      Answer found = call(new Request.Builder().url(address(discovery, config)), config);
      HttpUrl endpoint = address(Json.text(found.orThrow(config).path("token_endpoint")), config);
      FormBody.Builder form =
          new FormBody.Builder()
              .add("grant_type", "refresh_token")
              .add("refresh_token", config.text(REFRESH_TOKEN));
      String id = config.text("client-id");
      String secret = config.text("client-secret");
      String login =
          okhttp3.Credentials.basic(URLEncoder.encode(id, UTF_8), URLEncoder.encode(secret, UTF_8));
      Answer answer =
          call(
              new Request.Builder().url(endpoint).header("Authorization", login).post(form.build()),
              config);
      if (answer.code() != 200) {
        // OAuth has two ways to name the client, and some issuers take only this one.
        form.add("client_id", id);
        if (!secret.isEmpty()) {
          form.add("client_secret", secret);
        }
        answer = call(new Request.Builder().url(endpoint).post(form.build()), config);
      }
      return answer.orThrow(config);
    } catch (IOException e) {
      throw config.fault("cannot renew `id-token` at `%s`: %s".formatted(ISSUER, e.getMessage()));
    }
  }

  private record Answer(int code, JsonNode body) {
    JsonNode orThrow(Section config) {
      if (code != 200) {
        throw config.fault(
            "cannot renew `id-token`, since the issuer answered %d: log in again".formatted(code));
      }
      return body;
    }
  }

  private Answer call(Request.Builder builder, Section config) throws IOException {
    Request request = builder.build();
    ObjectNode fields = Json.object().put("server", request.url().toString());
    String authority =
        Cluster.AUTHORITY + (config.has("idp-" + Cluster.AUTHORITY + "-data") ? "-data" : "");
    fields.put(authority, config.text("idp-" + authority));
    Cluster issuer = Cluster.of(new Section(fields, config.file(), config.place()), environment);
    OkHttpClient client =
        HttpClients.to(issuer, new Tls(issuer, environment.clock())).callTimeout(TIMEOUT).build();
    try (Response response = client.newCall(request).execute()) {
      return new Answer(
          response.code(),
          response.isSuccessful()
              ? Json.parse(response.peekBody(LARGEST_ANSWER).bytes())
              : Json.object());
    } catch (JacksonException _) {
      throw new IOException("its answer is not JSON");
    } finally {
      client.connectionPool().evictAll();
    }
  }

  private static HttpUrl address(String text, Section config) {
    HttpUrl url = HttpUrl.parse(text);
    if (url == null) {
      throw config.fault("`%s` does not lead to an OpenID Connect issuer".formatted(ISSUER));
    }
    return url;
  }

  /** Writes the tokens back for kubectl, since an issuer may accept a refresh token only once. */
  private void save(Section config) {
    try {
      if (!Files.isRegularFile(config.file())) {
        throw new IOException("it is not a regular file");
      }
      // As kubectl does: under its lock, and in place, since a mounted file cannot be replaced.
      Path lock = Path.of(config.file() + ".lock");
      boolean isLocked = take(lock);
      try {
        rewrite(config);
      } finally {
        if (isLocked) {
          Files.deleteIfExists(lock);
        }
      }
    } catch (IOException | ConfigException e) {
      LOG.atWarn()
          .addKeyValue("kubeconfig", config.file())
          .addKeyValue(
              "error", e instanceof IOException io ? ConfigException.reason(io) : e.getMessage())
          .log("Could not save the renewed tokens, so the next command may need a new login");
    }
  }

  /** Creates the lock file. False if the folder is read-only, though the kubeconfig may not be. */
  private static boolean take(Path lock) throws IOException {
    try {
      Files.createFile(lock);
      return true;
    } catch (FileAlreadyExistsException e) {
      throw new IOException("another program holds " + lock, e);
    } catch (IOException _) {
      return false;
    }
  }

  private void rewrite(Section config) throws IOException {
    Section file = Kubeconfig.of(config.file()).files().getFirst();
    for (Section entry : file.sections("users")) {
      if (entry.node().at("/user/auth-provider/config") instanceof ObjectNode stored
          && seen.contains(stored)) {
        stored.put(ID_TOKEN, config.text(ID_TOKEN)).put(REFRESH_TOKEN, config.text(REFRESH_TOKEN));
      }
    }
    Files.writeString(config.file(), Yaml.write(file.node()));
  }
}
