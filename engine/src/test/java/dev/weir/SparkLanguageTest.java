package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * Replays Spark's statements outside the relational core. What is not right is listed in {@code
 * target/spark-language.txt}.
 */
class SparkLanguageTest extends EngineFixture {
  /**
   * These take a first or last row, the rows before a LIMIT or a mode from among some that tie,
   * which SQL leaves open.
   */
  private static final Set<String> BY_TIES =
      Set.of(
          "pipe-operators 192",
          "pipe-operators 193",
          "cte-recursion 9",
          "mode 3",
          "mode 4",
          "mode 5",
          "mode 6");

  private final ResultFile results = new ResultFile();

  @Test
  void eachIsRightOrKnownToBeRefused() throws IOException {
    Path folder = outsideData("spark-language");
    for (String name : Files.readAllLines(folder.resolve("FILES.txt"))) {
      close();
      open();
      results.replay(
          weir,
          name,
          Files.readString(folder.resolve(name + ".sql.out")),
          number -> !BY_TIES.contains(name + " " + number));
    }
    report();
    assertThat(results.wrong).isEmpty();
    assertThat(results.accepted).isEmpty();
    assertThat(results.refused)
        .containsExactlyElementsOf(SparkResultsTest.listed("spark-language-refused.txt"));
    assertThat(results.rounded).allMatch(line -> line.startsWith("linear-regression "));
    assertThat(results.relabelled).hasSizeLessThanOrEqualTo(22);
    assertThat(results.right).hasSizeGreaterThanOrEqualTo(2591);
  }

  private void report() throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add(results.counts());
    results.accepted.forEach(line -> lines.add("ACCEPTED " + line));
    results.wrong.forEach(line -> lines.add("WRONG " + line));
    results.rounded.forEach(line -> lines.add("ROUNDED " + line));
    results.reasons.forEach(line -> lines.add("REFUSED " + line));
    results.relabelled.forEach(line -> lines.add("LABEL " + line));
    results.reordered.forEach(line -> lines.add("ORDER " + line));
    Files.write(Path.of("target/spark-language.txt"), lines);
  }
}
