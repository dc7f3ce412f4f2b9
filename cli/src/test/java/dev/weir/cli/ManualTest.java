package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Setting;
import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.expressions.function.LackingFunctions;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.testing.Jvm;
import dev.weir.testing.ManualPage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the README, the docs and the examples to the code. */
class ManualTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath();

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "BroadcastJoin, 3 rows, BroadcastHashJoin",
    "SkewedOrders, '1000 rows, revenue 13000', largest partition 7",
    "HotKey, 1000000 rows, BroadcastHashJoin"
  })
  void examplesRun(String name, String first, String second) throws Exception {
    assertThat(Jvm.output(Jvm.of(ROOT.resolve("examples/" + name + ".java").toString())))
        .contains(first, second);
  }

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of(ROOT.resolve("README.md")),
              docs.filter(file -> file.toString().endsWith(".md") && !isOfAnIntegration(file))
                  .sorted())
          .toList();
    }
  }

  /** Its module runs such a page, with the libraries that it needs. */
  private static boolean isOfAnIntegration(Path page) {
    return Files.isDirectory(
        ROOT.resolve("integrations").resolve(page.getFileName().toString().replace(".md", "")));
  }

  @ParameterizedTest
  @MethodSource("pages")
  @Tag("sweep")
  void javaBlocksRun(Path page) throws Exception {
    writeSampleData();
    ManualPage.run(page, folder);
  }

  @Test
  void theContributorsExampleIsTheCodeItself() throws IOException {
    String source =
        Files.readString(
            ROOT.resolve(
                "expressions/src/main/java/dev/weir/expressions/function/numbers/Mathematics.java"));
    assertThat(
            Pattern.compile("(?s)```java\n(.*?)```")
                .matcher(Files.readString(ROOT.resolve("CONTRIBUTING.md")))
                .results())
        .isNotEmpty()
        .allSatisfy(block -> assertThat(source).containsIgnoringWhitespaces(block.group(1)));
  }

  private void writeSampleData() throws Exception {
    Files.writeString(folder.resolve("orders.csv"), "customer_id,amount\n1,2.5\n");
    Files.writeString(folder.resolve("customers.csv"), "customer_id,segment\n1,retail\n");
    Files.writeString(folder.resolve("routes.dat"), "2B,410,\\N\n");
    Path orders = Files.createDirectory(folder.resolve("orders")).resolve("0.parquet");
    try (var duck = DriverManager.getConnection("jdbc:duckdb:");
        var statement = duck.createStatement()) {
      statement.execute("COPY (SELECT 1 AS customer_id, 2.5 AS amount) TO '" + orders + "'");
    }
  }

  /** Returns the cells of the table rows that start with a name in backticks. */
  private static List<List<String>> rows(String page) throws IOException {
    return Files.readAllLines(ROOT.resolve("docs").resolve(page)).stream()
        .filter(line -> line.startsWith("| `"))
        .map(line ->
            Stream.of(line.substring(1).split("\\|"))
                .map(cell -> cell.strip().replace("`", ""))
                .toList())
        .toList();
  }

  @Test
  void everySettingIsListedWithItsDefaultScopeAndSparkName() throws IOException {
    List<List<String>> rows = rows("settings.md");
    assertThat(rows.stream().map(List::getFirst).filter(key -> !key.startsWith("spark.")))
        .containsExactlyElementsOf(Settings.keys());
    for (List<String> row : rows) {
      Setting<?> setting = Settings.named(row.getFirst());
      if (row.getFirst().startsWith("spark.")) {
        assertThat(row.get(1)).isEqualTo(setting.key());
      } else {
        assertThat(row.get(1)).as(setting.key()).isEqualToIgnoringCase(setting.scope().name());
        assertThat(setting.initial()).as(setting.key()).isIn("", row.get(2));
      }
    }
  }

  /** With {@code -Dweir.rewrite=true} this writes the table instead. */
  @Test
  void theTableOfFunctionsIsTheRegistrys() throws IOException {
    StringBuilder table = new StringBuilder("| kind | functions and operators |\n|---|---|\n");
    Functions.families()
        .forEach((kind, names) ->
            table.append(
                "| " + kind + " | `" + String.join("` `", names).replace("|", "\\|") + "` |\n"));
    LackingFunctions.families()
        .forEach((kind, names) ->
            table.append("| refused: " + kind + " | `" + names.replace(" ", "` `") + "` |\n"));
    Path page = ROOT.resolve("docs/functions.md");
    if (Boolean.getBoolean("weir.rewrite")) {
      Files.writeString(
          page,
          Files.readString(page)
              .replaceFirst(
                  "\\| kind \\|.*\n(\\|.*\n)*", Matcher.quoteReplacement(table.toString())));
    }
    assertThat(page).content().as("Run this test with -Dweir.rewrite=true").contains(table + "\n");
  }

  @Test
  void everyErrorIsListedWithItsCategory() throws IOException {
    assertThat(
            rows("errors.md").stream()
                .map(row -> row.get(0) + " " + row.get(1).toUpperCase(Locale.ROOT)))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(ErrorCode.values()).map(code -> code + " " + code.category()).toList());
  }
}
