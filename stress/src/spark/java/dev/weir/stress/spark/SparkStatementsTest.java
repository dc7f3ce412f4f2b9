package dev.weir.stress.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Runs whole statements on Weir and on real Spark. */
class SparkStatementsTest {
  /**
   * These differ from run to run, choose among ties, or would have Spark reach outside its own
   * process.
   */
  private static final Pattern APART =
      Pattern.compile(
          "(?i).*\\b(rand\\w*|shuffle|uuid|now|cur(date|rent_date|rent_timestamp)|localtime\\w*|current_time|session_window|window[.,(]|unix_timestamp\\(\\)|mode\\(col, false|monoton\\w+|reflect|java_method|try_reflect|aes_encrypt\\((?!.*(unhex|ECB))).*");

  @Test
  void everyAnswerIsSparks() throws IOException {
    List<String> differences = new ArrayList<>();
    try (RealSpark spark = new RealSpark();
        Weir weir = Weir.builder().memory("256m").threads(1).open()) {
      List<String> statements =
          new ArrayList<>(SparkComparisonTest.lines("statements.txt").toList());
      spark.examples().stream().filter(APART.asMatchPredicate().negate()).forEach(statements::add);
      for (String sql : statements) {
        String expected = spark.answer(sql);
        try {
          String actual = answer(weir.sql(sql));
          // Weir may answer what Spark cannot plan.
          if (expected != null && !comparable(sql, actual).equals(comparable(sql, expected))) {
            differences.add(sql + "\n  gives " + actual + "\n  not   " + expected);
          }
        } catch (WeirException e) {
          if (e.code() == ErrorCode.UNSUPPORTED) {
            System.out.println("Unsupported: " + sql);
          } else if (e.code() == ErrorCode.INTERNAL
              || (expected != null && !expected.equals(RealSpark.FAILS))) {
            differences.add(sql + "\n  gives " + e.getMessage() + "\n  not   " + expected);
          }
        }
      }
    }
    assertThat(differences.isEmpty()).as(String.join("\n", differences)).isTrue();
  }

  /**
   * Drops the digits that depend on the order of additions, and the names that Spark takes from its
   * own rewrites.
   */
  private static String comparable(String sql, String answer) {
    boolean renamed =
        sql.matches(
            "SELECT (negative\\(|2 > 1\\.1|convert_timezone|time_bucket|to_(var)?char\\((date|x'|encode)|try_make_timestamp\\(|array_(sort|(ap|pre)pend\\(CAST)).*");
    return Pattern.compile("\\d+\\.\\d{14,17}\\b")
        .matcher(renamed ? answer.substring(answer.indexOf(">[")) : answer)
        .replaceAll(
            number -> Double.toString(Math.rint(Double.parseDouble(number.group()) * 1e12) / 1e12));
  }

  private static String answer(DataFrame frame) {
    return frame.schema().simpleString()
        + frame.collectAsList().stream()
            .map(row -> IntStream.range(0, row.size()).mapToObj(row::getText).toList().toString())
            .sorted()
            .toList();
  }
}
