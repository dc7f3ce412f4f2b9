package dev.weir.cli;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The command line is the top module, so its class path has every other. */
class ArchitectureTest {
  private static final JavaClasses WEIR =
      new ClassFileImporter()
          .withImportOption(place ->
              !place.matches(Pattern.compile(".*(-test/|test-classes/|/dev/weir/testing/).*")))
          .importPackages("dev.weir");

  /** What each module may use, besides all that those may. */
  private static final Map<String, List<String>> USES =
      Map.ofEntries(
          Map.entry("core", List.of()),
          Map.entry("memory", List.of("core")),
          Map.entry("vectors", List.of("memory")),
          Map.entry("expressions", List.of("vectors")),
          Map.entry("shuffle", List.of("vectors")),
          Map.entry("operators", List.of("expressions", "shuffle")),
          Map.entry("tables", List.of("expressions", "shuffle")),
          Map.entry("formats", List.of("tables")),
          Map.entry("planner", List.of("tables")),
          Map.entry("runtime", List.of("operators", "planner", "profile")),
          Map.entry("engine", List.of("runtime", "formats")),
          Map.entry("profile", List.of("core")));

  private static Stream<String> packages(String module) {
    return switch (module) {
      case "core" -> Stream.of("dev.weir.core..", "dev.weir.errors..", "dev.weir.types..");
      case "engine" ->
          Stream.of(
              "dev.weir",
              "dev.weir.function..",
              "dev.weir.session..",
              "dev.weir.objects..",
              "dev.weir.jdbc..",
              "dev.weir.integration..");
      default -> Stream.of("dev.weir." + module + "..");
    };
  }

  private static Stream<String> reachable(String module) {
    return Stream.concat(
        packages(module), USES.get(module).stream().flatMap(ArchitectureTest::reachable));
  }

  private static void assertUsesOnly(Stream<String> users, Stream<String> allowed) {
    String[] packages = allowed.toArray(String[]::new);
    var within = JavaClass.Predicates.resideInAnyPackage(packages);
    classes()
        .that()
        .resideInAnyPackage(users.toArray(String[]::new))
        .should()
        .onlyDependOnClassesThat(
            within.or(
                describe("are not Weir's", used -> !used.getPackageName().startsWith("dev.weir"))))
        .check(WEIR);
  }

  @Test
  void modulesUseOnlyThoseBeneathThem() {
    USES.keySet().forEach(module -> assertUsesOnly(packages(module), reachable(module)));
  }

  @Test
  void theRuntimesPackagesAreLayers() {
    assertLayers(
        "dev.weir.runtime",
        "graph scheduler cluster",
        "profiling",
        "resources",
        "results execution",
        "prepared distributed",
        "");
  }

  @Test
  void functionsDoNotKnowTheirRegistry() {
    assertLayers(
        "dev.weir.expressions.function",
        "",
        "lambda",
        "logic nested",
        "time",
        "strings aggregate",
        "numbers",
        "registry");
  }

  /**
   * Takes lists of subpackages from the lowest up, with nothing for the package itself. Each uses
   * only those of lower lists.
   */
  private static void assertLayers(String parent, String... layers) {
    List<String> lower = new ArrayList<>();
    for (String layer : layers) {
      List<String> packages =
          Stream.of(layer.split(" ", -1))
              .map(name -> name.isEmpty() ? parent : parent + "." + name)
              .toList();
      for (String user : packages) {
        noClasses()
            .that()
            .resideInAPackage(user)
            .should()
            .dependOnClassesThat(
                describe(
                    "are not beneath them",
                    used ->
                        used.getPackageName().startsWith(parent)
                            && !used.getPackageName().equals(user)
                            && !lower.contains(used.getPackageName())))
            .check(WEIR);
      }
      lower.addAll(packages);
    }
    assertThat(
            topLevelClasses()
                .map(JavaClass::getPackageName)
                .filter(name -> name.startsWith(parent)))
        .isSubsetOf(lower);
  }

  private static Stream<JavaClass> topLevelClasses() {
    return WEIR.stream()
        .filter(type ->
            type.isTopLevelClass()
                && !type.getSimpleName().endsWith("-info")
                && !type.getPackageName().endsWith(".grammar"));
  }

  @Test
  void noInternalPackageIsCrowded() {
    assertThat(
            topLevelClasses()
                .filter(type -> !type.getPackageName().equals("dev.weir"))
                .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting())))
        .allSatisfy((name, files) -> assertThat(files).as(name).isLessThanOrEqualTo(26));
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(topLevelClasses().map(JavaClass::getSimpleName)).doesNotHaveDuplicates();
  }

  @Test
  void theCommandLineUsesOnlyThePublicApi() {
    assertUsesOnly(
        packages("cli"),
        Stream.of(
            "dev.weir", "dev.weir.cli", "dev.weir.errors", "dev.weir.profile..", "dev.weir.types"));
  }

  /**
   * On Arm, JDK 25 can pin a virtual thread that waits on a monitor. Callers that wait so take
   * every carrier, and the queries that they wait for never run again.
   */
  @Test
  void noCallerWaitsOnAMonitor() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.weir.cli")
        .should()
        .callMethodWhere(describe("waits on a monitor", call -> call.getName().equals("wait")))
        .check(WEIR);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.(**)").should().beFreeOfCycles().check(WEIR);
  }

  @Test
  void nativeMemoryAndUnsafeAccessStayInTheMemoryModuleAndTheMappedWriter() {
    var others =
        noClasses().that().resideOutsideOfPackages("dev.weir.memory", "dev.weir.shuffle.files");
    others
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            ".*\\.Unsafe\\w*|java\\.lang\\.foreign\\.(Arena|Linker)|net\\.openhft\\..*")
        .check(WEIR);
    others
        .should()
        .callMethodWhere(
            describe(
                "takes native memory",
                call ->
                    call.getTarget()
                        .getFullName()
                        .matches(
                            "java\\.[\\w.]+\\.(allocateDirect|reinterpret|ofAddress|FileChannel\\.map)\\(.*")))
        .check(WEIR);
  }
}
