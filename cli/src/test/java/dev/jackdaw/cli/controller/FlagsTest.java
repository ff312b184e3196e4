package dev.jackdaw.cli.controller;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jackdaw.cli.Transcript;
import dev.jackdaw.cli.support.Subcommand;
import dev.jackdaw.cli.support.Terminal;
import dev.jackdaw.controller.config.Settings;
import dev.jackdaw.controller.config.WebhookSettings;
import dev.jackdaw.controller.lifecycle.ProcessOptions;
import dev.jackdaw.controller.queue.Backoff;
import dev.jackdaw.controller.telemetry.LogSettings;
import dev.jackdaw.controller.telemetry.LogSettings.Encoder;
import dev.jackdaw.controller.telemetry.TimeEncoding;
import dev.jackdaw.core.crd.CrdComparison;
import dev.jackdaw.core.definition.Compiler;
import dev.jackdaw.core.graph.Policies.Adoption;
import dev.jackdaw.core.plan.Limits;
import dev.jackdaw.kube.lease.LeaseTiming;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.event.Level;

class FlagsTest {
  @Test
  void withNoFlagsItListensWhereKroDoes() {
    ProcessOptions options = options("");
    assertThat(options.metricsAddress()).contains(new InetSocketAddress(8078));
    assertThat(options.probeAddress()).contains(new InetSocketAddress(8079));
    assertThat(options.election()).isEmpty();
    assertThat(options.webhook().listener()).isEmpty();
    assertThat(options.settings()).isEqualTo(Settings.defaults());
    assertThat(options.connection().userAgent()).startsWith("jackdaw/");
  }

  @Test
  void takesEveryFlagOfKro() {
    ProcessOptions options =
        options(
            """
            --metrics-bind-address 0 -health-probe-bind-address=[::1]:9 --pprof-bind-address :6060
            -kubeconfig config --leader-elect --leader-election-namespace kro-system
            --leader-election-lease-duration 1m30s --leader-election-renew-deadline=.5m
            -leader-election-retry-period 1500ms --enable-controller-warmup
            --graceful-shutdown-timeout 0 -allow-crd-deletion
            --graph-concurrent-reconciles 1 --controller-namespace kro --controller-service-account kro
            --resource-graph-definition-concurrent-reconciles 2
            --graph-revision-concurrent-reconciles 1 --dynamic-controller-concurrent-reconciles 3
            --dynamic-controller-rate-limiter-min-delay 20ms
            --dynamic-controller-rate-limiter-max-delay 1000s
            --dynamic-controller-rate-limiter-rate-limit 10
            --dynamic-controller-rate-limiter-burst-limit 100
            --dynamic-controller-default-queue-max-retries 20
            --dynamic-controller-default-resync-period 36000 --instance-requeue-interval 1s
            --client-qps 99.5 --client-burst 150 --rgd-max-collection-size 7
            --rgd-max-collection-dimension-size 6 --rgd-max-graph-revisions -1
            --rgd-progress-requeue-delay 3s --feature-gates CELOmitFunction=true,ConservativeCRDComparison=true
            --evaluation-budget 5000 --max-rendered-bytes 900 --adoption-policy=Adopt
            --default-service-account deployer
            --apply-concurrency 20 --cel-cost-limit 300 --watch-sync-timeout 45s
            """);

    assertThat(options.connection().kubeconfig()).contains(Path.of("/here/config"));
    assertThat(options.metricsAddress()).isEmpty();
    assertThat(options.probeAddress())
        .contains(new InetSocketAddress(InetAddress.ofLiteral("::1"), 9));
    var timing =
        new LeaseTiming(Duration.ofSeconds(90), Duration.ofSeconds(30), Duration.ofMillis(1500));
    assertThat(options.election())
        .contains(new ProcessOptions.LeaderElection(Optional.of("kro-system"), timing, 1));
    Settings settings = options.settings();
    assertThat(settings.definitionWorkers()).isEqualTo(2);
    assertThat(settings.instanceWorkers()).isEqualTo(3);
    assertThat(settings.backoff())
        .isEqualTo(new Backoff(Duration.ofMillis(20), Duration.ofSeconds(1000)));
    assertThat(settings.requeueInterval()).hasSeconds(1);
    assertThat(settings.shutdownTimeout()).isZero();
    assertThat(settings.allowCrdDeletion()).isTrue();
    assertThat(settings.maxRevisions()).isEqualTo(-1);
    assertThat(settings.language())
        .isEqualTo(new Compiler.Options(true, 6, CrdComparison.CONSERVATIVE));
    assertThat(settings.limits()).isEqualTo(new Limits(7, 5000, 900).withExpressionCost(300));
    assertThat(settings.applyConcurrency()).isEqualTo(20);
    assertThat(settings.watchSyncTimeout()).hasSeconds(45);
    assertThat(settings.adoption()).isEqualTo(Adoption.ADOPT);
    assertThat(settings.defaultServiceAccount()).contains("deployer");
  }

  @ParameterizedTest
  @CsvSource({
    "--leader-elect, true",
    "-leader-elect=T, true",
    "--leader-elect=0, false",
    "--leader-elect --leader-elect=False, false",
    "--leader-election-namespace= --feature-gates= --leader-elect, true"
  })
  void booleansAreSpeltAsInGo(String arguments, boolean expected) {
    assertThat(options(arguments).election().isPresent()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --webhook-url=https://127.0.0.1:8443/ | 127.0.0.1 | 8443 | 127.0.0.1
          --webhook-url=https://[::1] | ::1 | 443 | ::1
          --webhook-url=https://desk.example:8443 | | 8443 | desk.example
          --webhook-url=https://desk.example --webhook-bind-address=127.0.0.1:1 | 127.0.0.1 | 1 | desk.example
          --webhook-service=system/hook | | 9443 | hook.system.svc
          --webhook-bind-address=127.0.0.1:0 | 127.0.0.1 | 0 | 127.0.0.1
          """)
  void theWebhookListensNoMoreWidelyThanItsFlagsImply(
      String arguments, String boundHost, int port, String certifiedHost) {
    WebhookSettings.Listener listener = options(arguments).webhook().listener().orElseThrow();

    InetAddress bound = boundHost == null ? null : InetAddress.ofLiteral(boundHost);
    assertThat(listener.address()).isEqualTo(new InetSocketAddress(bound, port));
    assertThat(listener.route().host()).isEqualTo(certifiedHost);
    assertThat(options(arguments + " --webhook-bind-address=0").webhook().listener()).isEmpty();
  }

  @Test
  void zeroRemovesNoLimit() {
    assertThat(
            options("--apply-concurrency=0 --cel-cost-limit=0 --watch-sync-timeout=0").settings())
        .isEqualTo(Settings.defaults());
  }

  @Test
  void warningEventsCanBeHastenedOrTurnedOff() {
    assertThat(options("--warning-events --wait-warning-delay=5s").settings().waitWarningDelay())
        .contains(Duration.ofSeconds(5));
    assertThat(options("--warning-events=false").settings().waitWarningDelay()).isEmpty();
  }

  @Test
  void aGateThatIsNamedWinsOverItsGroup() {
    assertThat(FeatureGates.parse("CELOmitFunction=false, AllAlpha=true,AllBeta=true,").enabled())
        .containsOnly(
            "InstanceConditionEvents",
            "InstanceConditionMetrics",
            "GraphKind",
            "DeletionPolicy",
            "ConservativeCRDComparison",
            "GraphRevisionPinning",
            "MultiVersionSchema",
            "CRDConversion");
  }

  @Test
  void logFlagsOverrideTheMode() {
    assertThat(parse("--zap-devel").logs.settings())
        .isEqualTo(logs(Encoder.CONSOLE, Level.DEBUG, Level.WARN, TimeEncoding.RFC3339));
    assertThat(parse("--zap-devel=false").logs.settings())
        .isEqualTo(logs(Encoder.JSON, Level.INFO, Level.ERROR, TimeEncoding.RFC3339));
    String all =
        "-zap-encoder json -zap-log-level 2 -zap-stacktrace-level panic -zap-time-encoding nano";
    assertThat(parse(all).logs.settings())
        .isEqualTo(logs(Encoder.JSON, Level.TRACE, null, TimeEncoding.NANO));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --shards=3 | 2 | needs --leader-elect
          --leader-elect --shards=2 --leader-election-retry-period=6s | 2 | more than three retry periods
          --leader-elect --shards=0 | 2 | from 1 to 256
          --adoption-policy=Take | 2 | --adoption-policy
          --default-service-account=shop/deployer | 2 | without a namespace
          --feature-gates=Nope=true | 1 | unknown feature gate 'Nope'
          --feature-gates=CELOmitFunction | 1 | must be CELOmitFunction=true or
          --feature-gates=CELOmitFunction=yes | 1 | must be CELOmitFunction=true or
          -no-such-flag | 2 | -no-such-flag
          --leader-elect false | 2 | false
          --cel-cost-limit=-1 | 2 | must not be negative
          --leader-elect=maybe | 2 | maybe
          --client-burst=lots | 2 | lots
          --graceful-shutdown-timeout=60 | 2 | is not a duration
          --graceful-shutdown-timeout=9999999h | 2 | is not a duration
          --metrics-bind-address=8078 | 2 | --metrics-bind-address must be HOST:PORT
          --dynamic-controller-concurrent-reconciles=0 | 2 | must be greater than 0
          --leader-elect --leader-election-renew-deadline=20s | 2 | must exceed the renew deadline
          --webhook-url=http://desk.example:8443 | 2 | --webhook-url must be https://HOST:PORT
          --webhook-url=https://desk.example/convert | 2 | --webhook-url must be https://HOST:PORT
          --webhook-service=hook | 2 | --webhook-service must be NAMESPACE/NAME
          --webhook-service=a/b --webhook-url=https://c | 2 | not both
          --webhook-bind-address=:9443 | 2 | add --webhook-url or --webhook-service
          --webhook-ca-secret=a/b/c | 2 | --webhook-ca-secret must be
          --zap-log-level=loud | 2 | --zap-log-level must be
          """)
  void aMistakeIsNamed(String arguments, int status, String message) {
    Transcript run = Transcript.of(words("controller --kubeconfig=absent " + arguments));
    assertThat(run.stderr()).contains(message);
    assertThat(run.exitCode()).isEqualTo(status);
  }

  private static LogSettings logs(Encoder encoder, Level level, Level stack, TimeEncoding time) {
    return new LogSettings(encoder, Optional.of(level), Optional.ofNullable(stack), time);
  }

  private static ProcessOptions options(String arguments) {
    ControllerCommand command = parse(arguments);
    return command.options(FeatureGates.parse(command.featureGates));
  }

  private static ControllerCommand parse(String arguments) {
    var command = new ControllerCommand();
    Subcommand.parser(command, new Terminal(null, null, null, Path.of("/here"), false))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .parseArgs(words(arguments));
    return command;
  }

  private static String[] words(String line) {
    return line.isEmpty() ? new String[0] : line.strip().split("\\s+", -1);
  }
}
