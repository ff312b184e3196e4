package dev.jackdaw.core.cel;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Variables are read by their schemas, and what is absent is waited for. */
class VariablesTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '~',
      textBlock =
          """
      ${schema.spec.name}-${string(schema.spec.replicas + 1)} => "shop-4"
      ${schema.spec.replicas}${schema.spec.replicas} => 6
      ${schema.spec.ratio * 1.5} => 3
      ${schema.metadata.namespace + schema.metadata.__namespace__} => "teamteam"
      ${schema.spec.log__dash__level} => "info"
      ${schema.spec.values.a.b + 1} => 2
      ${schema.spec.ports.filter(p, p.port > 80).map(p, p.name)} => ["https"]
      ${schema.spec.?unset.orValue("none")} => "none"
      ${schema.spec.?unset} => null
      ${has(schema.spec.nothing)} => false
      ${string(secret.data.password)} => "hunter2"
      ${secret.data} => {"password":"aHVudGVyMg=="}
      ${deployment.metadata.creationTimestamp} => "2031-05-06T05:08:09Z"
      ${deployment.spec.timeout} => "48h0m0s"
      ${deployment.spec.port} => "http"
      ${deployment.spec.limits.cpu} => "500m"
      ${deployment.metadata.finalizers == ["b", "a"]} => true
      ${deployment.metadata.finalizers + ["b", "c"]} => ["a","b","c"]
      ${schema.spec.tags == ["b", "a"]} => false
      ${deployment.spec.ports + [dyn({"name": "http", "port": 1})]} => [{"name":"http","port":1},{"name":"https","port":443}]
      ${workers.map(w, w.metadata.name)} => ["web","web"]
      ${deployment.status.conditions[0].type} => pending: deployment.status.conditions[0].type
      ${schema.spec.unset} => pending: schema.spec.unset
      ${deployment.metadata.labels["a/b"]} => pending: deployment.metadata.labels["a/b"]
      ${schema.spec.ports[2].name} => pending: schema.spec.ports[2].name
      ${absent.?status.availableReplicas} => pending: absent
      ${has(schema.spec.values.x.y)} => pending: schema.spec.values.x
      a-${absent.metadata.name} => pending: absent.metadata.name
      ${absent.spec.replicas > 0 && false} => false
      ${true ? 1 : absent.spec.replicas} => 1
      ${[1, omit(), {"a": omit()}]} => [1,{}]
      ${true ? omit() : 1} => omitted
      a${omit()} => error: an expression inside text must be a string, but this is omit (at column 4)
      ${1 / (schema.spec.replicas - 3)} => error: int / int: division by zero (at column 5)
      ${int(string(secret.data.password))} => error: int(string): the text is not a whole number (at column 3)
      ${deployment.spec.paused} => error: deployment.spec.paused: the stored value is string, but its schema says bool (at column 19)
      ${deployment.status.availableReplica} => rejected: undefined field 'availableReplica' in `deployment.status` (did you mean `availableReplicas`?)
      ${schema.spec.name + 1} => rejected: found no matching overload for `string + int` (convert the other side with `string(...)`)
      ${sizes(schema.spec.?nam)} => rejected: unknown function `sizes` (did you mean `size`?); undefined field 'nam' in `schema.spec` (did you mean `name`?)
      ${type(deployment.spec.port) == string} => true
      ${(true ? schema.spec.ports : deployment.spec.ports)[0].port} => 80
      """)
  void evaluates(String text, String outcome) {
    assertThat(Trial.of(text).outcome()).isEqualTo(outcome);
  }
}
