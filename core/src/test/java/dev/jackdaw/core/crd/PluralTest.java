package dev.jackdaw.core.crd;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluralTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          Policy, policies
          Gateway, gateways
          Ingress, ingresses
          Status, statuses
          Cache, caches
          Sandbox, sandboxes
          S3, s3s
          Redis, redis
          Postgres, postgres
          Repo, repoes
          Podman, podmen
          Price, price
          Idea, idea
          Metadata, metadata
          Safe, saves
          SearchIndex, searchindices
          Alias, aliases
          DNSAlias, dnsalias
          Ox, oxen
          Octopus, octupuses
          Database, databases
          Superhuman, superhumans
          """)
  void pluralsAreKros(String kind, String plural) {
    assertThat(Plural.of(kind)).isEqualTo(plural);
    assertThat(Plural.isUnusableInKro(kind)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"DNS, dns", "BSS, bsses", "HTTPS, https"})
  void d9AcronymsFollowTheOrdinaryRules(String kind, String plural) {
    assertThat(Plural.of(kind)).isEqualTo(plural);
    assertThat(Plural.isUnusableInKro(kind)).isTrue();
  }
}
