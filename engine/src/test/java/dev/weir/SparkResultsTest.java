package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replays files of SQL with the answers that Spark gave, as they are and under harsh settings. */
class SparkResultsTest extends EngineFixture {
  private static final Path CASES = Path.of("src/test/sql");

  private final ResultFile results = new ResultFile();

  /**
   * These take {@code first} and {@code last} of rows that tie, which SQL leaves open. Spark's
   * answers hold only while the rows are sorted in one block.
   */
  private static final Set<String> BY_TIES =
      Set.of(
          "postgreSQL/window_part2 26", "postgreSQL/window_part2 27", "postgreSQL/window_part2 28");

  /**
   * These skip rows with no ORDER BY, so Spark's answers follow the order in which it lists its
   * files.
   */
  private static final Set<String> BY_FILE_ORDER =
      Set.of("subquery/subquery-offset 9", "subquery/subquery-offset 13");

  private void replay(Path folder, String name, boolean harsh, IntPredicate scored)
      throws IOException {
    close();
    open();
    if (harsh) {
      beHarsh();
    }
    results.replay(weir, name, Files.readString(folder.resolve(name + ".sql.out")), scored);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void everyCaseOfOurOwnIsRight(boolean harsh) throws IOException {
    try (Stream<Path> files = Files.list(CASES)) {
      for (String name :
          files
              .map(file -> file.getFileName().toString())
              .filter(file -> file.endsWith(".sql.out"))
              .toList()) {
        replay(CASES, name.replace(".sql.out", ""), harsh, _ -> true);
      }
    }
    assertThat(results.wrong).isEmpty();
    assertThat(results.relabelled).isEmpty();
    assertThat(results.rounded).isEmpty();
    assertThat(results.refused).isEmpty();
    assertThat(results.reordered).isEmpty();
    assertThat(results.right).hasSizeGreaterThan(100);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void sparksOwnCasesAreRightOrKnownToBeRefused(boolean harsh) throws IOException {
    Path folder = outsideData("spark-sql");
    for (String line : Files.readAllLines(folder.resolve("FILES.txt"))) {
      List<String> words = List.of(line.split("\\s+", -1));
      IntPredicate open =
          number ->
              BY_FILE_ORDER.contains(words.getFirst() + " " + number)
                  || (harsh && BY_TIES.contains(words.getFirst() + " " + number));
      replay(
          folder,
          words.getFirst(),
          harsh,
          open.negate().and(number -> !words.contains(Integer.toString(number))));
    }
    assertThat(results.wrong).isEmpty();
    Files.writeString(
        Path.of("target/spark-sql.txt"),
        results.counts() + "\n" + String.join("\n", results.reasons));
    assertThat(results.relabelled).isEmpty();
    // Higher moments round by how the rows were split among partitions.
    assertThat(results.rounded).allMatch(line -> line.contains("SKEWNESS"));
    assertThat(results.refused).containsExactlyElementsOf(listed("spark-refused.txt"));
    assertThat(results.reordered).isSubsetOf(listed("spark-ties.txt"));
  }

  static List<String> listed(String file) throws IOException {
    return Files.readAllLines(CASES.resolve(file)).stream()
        .filter(line -> !line.startsWith("#"))
        .toList();
  }
}
