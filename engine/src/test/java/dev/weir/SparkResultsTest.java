package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Replays Spark's SQL result files. A query may be refused, but an answer must be Spark's. */
class SparkResultsTest extends EngineFixture {
  private static final Pattern BLOCK =
      Pattern.compile(
          "-- !query\n(.*?)\n-- !query schema\n(.*?)\n-- !query output\n(.*?)(?=\n-- !query\n|\\z)",
          Pattern.DOTALL);
  private static final Pattern QUERY = Pattern.compile("(?is)\\W*(select|with|values|table)\\b.*");
  private static final Pattern BAD_DATA = Pattern.compile("\"sqlState\" : \"2[12]");

  private final List<String> wrong = new ArrayList<>();
  private int right;

  @Test
  void noAnswerIsWrong() throws IOException {
    Path folder = outsideData("spark-sql");
    for (String line : Files.readAllLines(folder.resolve("FILES.txt"))) {
      List<String> words = List.of(line.split("\\s+", -1));
      try (Weir session = weir.newSession()) {
        Matcher block =
            BLOCK.matcher(Files.readString(folder.resolve(words.getFirst() + ".sql.out")));
        for (int number = 1; block.find(); number++) {
          replay(
              session,
              block.group(1),
              block.group(2),
              block.group(3),
              !words.contains(Integer.toString(number)));
        }
      }
    }
    assertThat(wrong).isEmpty();
    assertThat(right).as("queries answered").isGreaterThanOrEqualTo(262);
  }

  private void replay(Weir session, String sql, String schema, String output, boolean scored) {
    boolean fails = schema.equals("struct<>") && !output.isBlank();
    List<String> rows;
    DataFrame frame;
    try {
      frame = session.sql(sql);
      if (!scored || !QUERY.matcher(sql).matches()) {
        return;
      }
      rows = frame.collectAsList().stream().map(SparkResultsTest::line).sorted().toList();
    } catch (WeirException e) {
      if (!fails && scored && e.code().category() != ErrorCode.Category.QUERY) {
        wrong.add(sql + "\n  " + e.getMessage());
      }
      return;
    }
    if (fails && !BAD_DATA.matcher(output).find()) {
      // Weir may answer what Spark merely cannot plan.
      return;
    }
    List<String> expected = output.strip().lines().map(String::strip).sorted().toList();
    if (frame.schema().simpleString().equals(schema) && rows.equals(expected)) {
      right++;
    } else {
      wrong.add(sql + "\n  " + frame.schema() + rows + "\n  " + schema + expected);
    }
  }

  private static String line(Row row) {
    return IntStream.range(0, row.size())
        .mapToObj(column -> Objects.requireNonNullElse(row.getText(column), "NULL"))
        .collect(Collectors.joining("\t"))
        .strip();
  }
}
