package dev.jackdaw.authoring.lint;

import dev.jackdaw.core.diagnostic.Code;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Tetragon policy whose list of allowed programs kills the workload that it is meant to guard.
 */
record SandboxRule(LintContext context) {
  private static final Pattern EXEC = Pattern.compile(".*(execve|execveat|bprm_\\w+|process_exec)");
  private static final Pattern SCRIPT = Pattern.compile(".*\\.(sh|bash|py|rb|pl|js)");

  void check() {
    for (Resource policy :
        context.written("TracingPolicy.cilium.io", "TracingPolicyNamespaced.cilium.io")) {
      boolean mayOnlyMonitor =
          policy.each("spec.options[]").stream()
              .filter(option -> option.key("name").mayBe("policy-mode"))
              .anyMatch(option -> option.key("value").mayBe("monitor"));
      List<Pods> guarded =
          Selector.of(policy).stream()
              .flatMap(selector -> Pods.in(context).stream().filter(selector::maySelect))
              .toList();
      if (mayOnlyMonitor || guarded.isEmpty()) {
        continue;
      }
      for (TermLocation list : allowLists(policy)) {
        Optional<String> why = flaw(list, guarded);
        if (why.isPresent()) {
          context.warn(
              Code.SANDBOX_KILLS_WORKLOAD,
              list.key("values"),
              why.get() + ", so the workload is killed when it starts a program",
              "matchBinaries tests the caller: hook `security_bprm_creds_from_file`, and test its file with `matchArgs`");
        }
      }
    }
  }

  /** The lists of programs outside which the policy kills a process that starts another. */
  private static List<TermLocation> allowLists(Resource policy) {
    return Stream.of("kprobes", "tracepoints", "lsmhooks")
        .flatMap(hooks -> policy.each("spec." + hooks + "[]").stream())
        .filter(
            hook ->
                Stream.of("call", "event", "hook")
                    .anyMatch(key -> EXEC.matcher(hook.key(key).text()).matches()))
        .flatMap(hook -> hook.each("selectors[]").stream())
        .filter(selector -> !selector.key("matchArgs").isPresent())
        .filter(
            selector ->
                selector.each("matchActions[].action").stream()
                    .anyMatch(action -> action.text().equals("Sigkill")))
        .flatMap(selector -> selector.each("matchBinaries[]").stream())
        .filter(list -> list.key("operator").text().startsWith("Not"))
        .toList();
  }

  private static Optional<String> flaw(TermLocation list, List<Pods> guarded) {
    List<String> allowed = list.key("values").items().stream().map(TermLocation::text).toList();
    if (allowed.contains("")) {
      return Optional.empty();
    }
    boolean isPrefix = list.key("operator").text().equals("NotPrefix");
    Optional<String> missing =
        guarded.stream()
            .flatMap(pods -> pods.template().each("spec.containers[].command").stream())
            .map(command -> command.term().get("0").constant())
            .filter(program -> !program.isEmpty())
            .filter(program -> allowed.stream().noneMatch(one -> admits(one, program, isPrefix)))
            .findFirst();
    return allowed.stream()
        .filter(SCRIPT.asMatchPredicate())
        .findFirst()
        .map("`%s` is a script, and Tetragon sees only the name of its interpreter"::formatted)
        .or(() -> missing.map("the list lacks `%s`, which a selected container runs"::formatted));
  }

  /** A program that is found on the path may be in any folder. */
  private static boolean admits(String entry, String program, boolean isPrefix) {
    return isPrefix
        ? !program.startsWith("/") || program.startsWith(entry)
        : program.endsWith(entry) || entry.endsWith("/" + program.replaceFirst("^/", ""));
  }
}
