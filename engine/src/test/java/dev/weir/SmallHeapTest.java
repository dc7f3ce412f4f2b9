package dev.weir;

import static dev.weir.testing.LongQueries.doubling;
import static dev.weir.testing.LongQueries.join;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.testing.Jvm;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** No tenant's SQL exhausts the heap of its host, which here is a JVM that would exit if it did. */
class SmallHeapTest {
  private static final String TEN = "SELECT id FROM range(10)";
  private static final String HUGE = "repeat('ab', 50000000)";

  /** A script, and the error that it must end with or its single value. */
  private record Case(String name, Object outcome, Supplier<String> sql) {}

  @Test
  void constantsPatternsAndPlansAreBounded() throws Exception {
    assertThat(inSmallHeap("common")).isEqualToIgnoringNewLines("done");
  }

  @Test
  @Tag("sweep")
  void soIsEveryOtherWayToTheHeap() throws Exception {
    assertThat(inSmallHeap("rare")).isEqualToIgnoringNewLines("done");
  }

  private static String inSmallHeap(String cases) throws Exception {
    return inHeap("96m", Host.class, cases);
  }

  static String inHeap(String size, Class<?> main, String cases) throws Exception {
    return Jvm.output(
        Jvm.of(
            "-Xmx" + size,
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:TieredStopAtLevel=1",
            main.getName(),
            cases));
  }

  private static Case refused(String name, Supplier<String> sql) {
    return new Case(name, ErrorCode.LIMIT_EXCEEDED, sql);
  }

  private static List<Case> common() {
    return List.of(
        refused("long VALUES", () -> "VALUES " + join(400, ", ", _ -> "(repeat('1000', 250000))")),
        refused("a long pattern", () -> "SELECT 'a' rlike repeat('(a|b)', 1500000)"),
        refused(
            "doubling WITH",
            () -> doubling(19, TEN, "SELECT a.id FROM @ a JOIN @ b ON a.id = b.id")),
        refused("one huge value", () -> "VALUES (" + HUGE + ")"),
        refused(
            "a huge array as text",
            () -> "SELECT length(string(sequence(id, 2000000))) FROM range(1)"),
        new Case(
            "a huge value in an error",
            ErrorCode.INVALID_CAST,
            () -> "SELECT CAST(concat(" + HUGE + ", id) AS INT) FROM range(1)"),
        new Case(
            "a huge array that could be folded",
            25_000_000,
            () -> "SELECT size(sequence(1, 25000000))"),
        new Case(
            "values that are folded one from another",
            1 << 27,
            () -> "SELECT length(" + "hex(".repeat(26) + "'ab'" + ")".repeat(27)),
        refused(
            "many views",
            () ->
                join(
                    200,
                    "; ",
                    at -> "CREATE TEMP VIEW v" + at + " AS VALUES (repeat('a', 1000000))")));
  }

  private static List<Case> rare() {
    String wide = "(SELECT " + join(2000, ", ", at -> "1 AS " + "c".repeat(100) + at) + ")";
    String union = "SELECT id FROM @ UNION ALL SELECT id FROM @";
    List<Case> cases =
        new ArrayList<>(
            List.of(
                refused("doubling unions", () -> doubling(19, TEN, union)),
                refused(
                    "doubling a long list",
                    () ->
                        doubling(
                            10,
                            TEN + " WHERE id + 1 IN (" + join(5000, ", ", at -> "id * " + at) + ")",
                            union)),
                refused(
                    "doubling a long constant, explained",
                    () ->
                        "EXPLAIN EXTENDED "
                            + doubling(
                                9,
                                TEN + " WHERE string(id) < '" + "a".repeat(1_000_000) + "'",
                                union)),
                refused(
                    "doubling views",
                    () ->
                        "CREATE TEMP VIEW v0 AS "
                            + TEN
                            + ";"
                            + join(
                                19,
                                "; ",
                                at ->
                                    "CREATE TEMP VIEW v"
                                        + at
                                        + " AS "
                                        + union.replace("@", "v" + (at - 1)))),
                refused(
                    "many stars",
                    () -> "SELECT hash(" + join(5000, ", ", _ -> "*") + ") FROM " + wide),
                refused(
                    "doubling names",
                    () ->
                        "SELECT 1 FROM "
                            + "(SELECT hash(*, *) FROM ".repeat(40)
                            + "range(1)"
                            + ")".repeat(40)),
                refused(
                    "doubling labels",
                    () ->
                        "SELECT "
                            + "(CASE ".repeat(40)
                            + "id"
                            + " WHEN 1 THEN 2 WHEN 2 THEN 1 END)".repeat(40)
                            + " FROM range(1)"),
                refused(
                    "doubling operands",
                    () ->
                        "SELECT "
                            + "nullif(".repeat(60)
                            + "id"
                            + ", 1)".repeat(60)
                            + " AS a FROM range(1)"),
                refused(
                    "a long operand of many tests",
                    () ->
                        "SELECT '"
                            + "a".repeat(1_000_000)
                            + "' IN ("
                            + join(2000, ", ", at -> "string(id + " + at + ")")
                            + ") FROM range(1)"),
                refused(
                    "a long IN list",
                    () -> TEN + " WHERE id IN (" + join(500_000, ",", at -> "" + at) + ")"),
                refused(
                    "many grouping sets of many keys",
                    () ->
                        "SELECT count(*) FROM range(1) GROUP BY "
                            + join(400, ", ", at -> "id + " + at)
                            + ", CUBE ("
                            + join(12, ", ", at -> "id % " + at)
                            + ")"),
                refused(
                    "a long time pattern",
                    () -> "SELECT date_format(now(), repeat('y-', 2000000))"),
                refused(
                    "a long number pattern", () -> "SELECT format_number(1, repeat('0', 2000000))"),
                refused(
                    "a wide format", () -> "SELECT format_string(repeat('%1$9999d', 30000), 1)"),
                refused(
                    "a format of a huge array",
                    () -> "SELECT format_string('%s', sequence(1, 10000000))"),
                refused(
                    "a replacement from a lookahead",
                    () ->
                        "SELECT regexp_replace(repeat('a', 1000000), '(?=(.*))', repeat('$1', 1000))"),
                refused(
                    "upper of a huge value", () -> "SELECT length(upper(repeat('é', 50000000)))"),
                refused("a number of many digits", () -> "SELECT double(repeat('1', 100000000))"),
                new Case(
                    "a search among huge arrays of doubles",
                    true,
                    () ->
                        "SELECT array_contains(array(a), a) FROM (SELECT CAST(sequence(id, 5000000) AS ARRAY<DOUBLE>) AS a FROM range(1))"),
                new Case(
                    "many long patterns",
                    ErrorCode.OUT_OF_MEMORY,
                    () ->
                        "SELECT "
                            + join(
                                100,
                                ", ",
                                at -> "string(id) rlike concat(repeat('[ab]|', 40000), " + at + ")")
                            + " FROM range(1)"),
                new Case(
                    "many functions of long text",
                    40,
                    () ->
                        "SELECT "
                            + join(40, " + ", at -> "regexp_count(s, '" + at + "$|0$')")
                            + " FROM (SELECT concat(repeat('a', 3000000), id) AS s FROM range(1))"),
                new Case(
                    "many folded values",
                    1500,
                    () ->
                        "SELECT size(array("
                            + join(
                                1500,
                                ", ",
                                _ -> "concat(repeat('a', 30000), repeat('b', 30000), id)")
                            + ")) FROM range(1)"),
                new Case(
                    "a huge value in a list",
                    false,
                    () -> "SELECT string(id) IN ('a', " + HUGE + ") FROM range(1)"),
                new Case(
                    "a huge map key twice",
                    ErrorCode.INVALID_ARGUMENT,
                    () ->
                        "SELECT map(s, 1, s, 2) FROM (SELECT concat("
                            + HUGE
                            + ", id) AS s FROM range(1))")));
    return cases;
  }

  static final class Host {
    public static void main(String[] arguments) {
      try (Weir weir = Weir.builder().memory("2g").threads(2).onQuery(_ -> {}).open()) {
        boolean common = arguments[0].equals("common");
        for (Case each : common ? common() : rare()) {
          if (arguments.length > 1) {
            System.out.println(each.name);
          }
          Object outcome = outcome(weir, each.sql.get());
          if (!outcome.toString().equals(each.outcome.toString())) {
            System.out.println(each.name + " gave " + outcome);
          }
        }
        if (!common) {
          runManyAtOnce(weir);
        }
        // All that the refused queries had counted is free again.
        Object longest =
            outcome(
                weir, "SELECT regexp_count(concat(repeat('a', 5000000), id), '0') FROM range(1)");
        System.out.println(longest.equals("1") ? "done" : longest);
      }
    }

    private static void runManyAtOnce(Weir weir) {
      String sql = doubling(19, TEN, "SELECT a.id FROM @ a JOIN @ b ON a.id = b.id");
      List<CompletableFuture<Object>> tenants = new ArrayList<>();
      for (int tenant = 0; tenant < 24; tenant++) {
        tenants.add(
            CompletableFuture.supplyAsync(() -> outcome(weir, sql), Thread.ofPlatform()::start));
      }
      tenants.stream()
          .map(CompletableFuture::join)
          .filter(outcome ->
              !List.of(ErrorCode.LIMIT_EXCEEDED, ErrorCode.OUT_OF_MEMORY).contains(outcome))
          .forEach(outcome -> System.out.println("one of many tenants got " + outcome));
    }

    private static Object outcome(Weir weir, String sql) {
      try (Weir tenant = weir.newReadOnlySession(Map.of("query.timeout", "60s"))) {
        return String.valueOf(tenant.sql(sql).collectAsList().getFirst().get(0));
      } catch (WeirException e) {
        return e.code();
      }
    }
  }
}
