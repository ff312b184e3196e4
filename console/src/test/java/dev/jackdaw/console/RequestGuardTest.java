package dev.jackdaw.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestGuardTest {
  private final RequestGuard guard = new RequestGuard(8123, "t0ken");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          GET     | 127.0.0.1:8123             |                        | Bearer t0ken  | 200 | 200
          GET     | localhost:8123             | http://localhost:8123  | Bearer t0ken  | 200 | 200
          GET     | 127.0.0.1:8123             |                        |               | 401 | 200
          GET     | 127.0.0.1:8123             |                        | Bearer t0ke   | 401 | 200
          GET     | 127.0.0.1:8123             |                        | Bearer t0kens | 401 | 200
          GET     | 127.0.0.1:8123             |                        | t0ken         | 401 | 200
          GET     |                            |                        | Bearer t0ken  | 403 | 403
          GET     | example.com:8123           |                        | Bearer t0ken  | 403 | 403
          GET     | localhost.example.com:8123 |                        | Bearer t0ken  | 403 | 403
          GET     | 127.0.0.1:8124             |                        | Bearer t0ken  | 403 | 403
          GET     | 127.0.0.1                  |                        | Bearer t0ken  | 403 | 403
          GET     | 127.0.0.1:8123             | http://127.0.0.1:3000  | Bearer t0ken  | 403 | 403
          GET     | 127.0.0.1:8123             | https://example.com    | Bearer t0ken  | 403 | 403
          GET     | 127.0.0.1:8123             | null                   | Bearer t0ken  | 403 | 403
          POST    | 127.0.0.1:8123             |                        | Bearer t0ken  | 405 | 405
          OPTIONS | 127.0.0.1:8123             |                        |               | 405 | 405
          """)
  void onlyOurOwnPageMayRead(
      String method, String host, String origin, String authorization, int forData, int forFiles) {
    var headers = new Headers();
    Optional.ofNullable(host).ifPresent(value -> headers.add("Host", value));
    Optional.ofNullable(origin).ifPresent(value -> headers.add("Origin", value));
    Optional.ofNullable(authorization).ifPresent(value -> headers.add("Authorization", value));

    assertThat(Stream.of(true, false).map(needsToken -> guard.check(method, headers, needsToken)))
        .map(rejection -> rejection.map(RequestGuard.Rejection::status).orElse(200))
        .containsExactly(forData, forFiles);
  }
}
