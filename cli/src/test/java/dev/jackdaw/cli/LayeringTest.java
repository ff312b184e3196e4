package dev.jackdaw.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.jackdaw.kube.rest.ApiServer;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** It lives in this module because only this one can see all the others. */
class LayeringTest {
  /** Each may use those before it. */
  private static final List<String> MODULES =
      List.of(
          "sandbox",
          "core",
          "crossplane",
          "functionclient",
          "kube",
          "controller",
          "authoring",
          "api",
          "gate",
          "lsp",
          "inspect",
          "console",
          "cli");

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.jackdaw");

  @Test
  void everyClassBelongsToAListedModule() {
    assertThat(PRODUCT.stream().map(type -> type.getPackageName().split("\\.", -1)[2]).distinct())
        .isSubsetOf(MODULES)
        .contains("sandbox", "core", "kube", "controller", "cli");
  }

  @Test
  void aModuleUsesOnlyThoseBeforeIt() {
    for (int i = 1; i < MODULES.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packagesOf(MODULES.subList(0, i)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packagesOf(MODULES.subList(i, i + 1)))
          .check(PRODUCT);
    }
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.jackdaw.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void theToolsUseNeitherTheControllerNorGrpc() {
    noClasses()
        .that()
        .resideInAnyPackage(
            packagesOf(List.of("authoring", "api", "gate", "lsp", "inspect", "console")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packagesOf(List.of("controller", "functionclient")))
        .check(PRODUCT);
  }

  @Test
  void commandsLeaveTheClusterToInspect() {
    Stream<String> calls =
        PRODUCT.stream()
            .filter(type -> type.getPackageName().equals("dev.jackdaw.cli"))
            .flatMap(type -> type.getAccessesFromSelf().stream())
            .filter(access -> access.getTargetOwner().isEquivalentTo(ApiServer.class))
            .map(access -> access.getTarget().getName());
    assertThat(calls)
        .containsOnly("connect", "repeatingWrites", "address", "defaultNamespace", "close");
  }

  @Test
  void librariesStayBehindTheirOneImporter() {
    confine("dev.cel..", "dev.jackdaw.core.cel..");
    confine("okio..", "dev.jackdaw.kube..");
    confine("okhttp3..", "dev.jackdaw.kube..");
    confine("io.grpc..", "dev.jackdaw.functionclient..");
    confine("dev.failsafe..", "dev.jackdaw.gate.model..");
    confine("org.eclipse.elk..", "dev.jackdaw.console.view..");
    confine("org.eclipse.lsp4j..", "dev.jackdaw.lsp..");
    confine("picocli..", "dev.jackdaw.cli..");
  }

  @Test
  void coreHasNoNetworkThreadsOrMetrics() {
    noClasses()
        .that()
        .resideInAPackage("dev.jackdaw.core..")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.net\\.(http\\..*|.*Socket.*|URLConnection|HttpURLConnection)"
                + "|java\\.lang\\.(Thread|Process|ProcessBuilder)"
                + "|java\\.util\\.(Timer|concurrent\\.(.*Executor.*|.*Future|ForkJoin.*))"
                + "|(io\\.prometheus|org\\.slf4j|dev\\.jackdaw\\.sandbox)\\..*")
        .check(PRODUCT);
  }

  @Test
  void coreHasNoClock() {
    Stream<String> readings =
        PRODUCT.stream()
            .filter(type -> type.getPackageName().startsWith("dev.jackdaw.core"))
            .flatMap(type -> type.getAccessesFromSelf().stream())
            .filter(
                access ->
                    access.getTargetOwner().isAssignableTo(Clock.class)
                        || access
                            .getTarget()
                            .getFullName()
                            .matches("java\\..*\\.(now|nanoTime|currentTimeMillis)\\(.*"))
            .map(access -> access.getDescription());

    assertThat(readings).isEmpty();
  }

  private static void confine(String library, String importer) {
    noClasses()
        .that()
        .resideOutsideOfPackage(importer)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }

  private static String[] packagesOf(List<String> modules) {
    return modules.stream().map(name -> "dev.jackdaw." + name + "..").toArray(String[]::new);
  }
}
