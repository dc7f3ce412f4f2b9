package dev.weir.delta;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Changes a table at random, and after each change has Weir and Kernel read what a model has. */
class RandomChangesTest extends DeltaFixture {
  private static final int KEYS = 120;

  private record Item(Integer part, long amount) {}

  private final Map<Long, Item> model = new TreeMap<>();
  private Random random;
  private String name;

  @ParameterizedTest
  @CsvSource({"1, true, none", "2, false, name"})
  void aFewAgreeWithAModel(long seed, boolean partitioned, String mapping) throws Exception {
    change(seed, partitioned, mapping, 14);
  }

  @Tag("sweep")
  @ParameterizedTest
  @CsvSource({"3, true, id", "4, false, none", "5, true, none"})
  void manyAgreeWithAModel(long seed, boolean partitioned, String mapping) throws Exception {
    weir.conf().set("shuffle.mode", "files");
    weir.conf().set("broadcast.threshold", -1);
    weir.conf().set("testing.batch.rows", 7);
    weir.conf().set("testing.table.rows", 4);
    change(seed, partitioned, mapping, 50);
  }

  private void change(long seed, boolean partitioned, String mapping, int steps) throws Exception {
    random = new Random(seed);
    name = "delta.`" + table + "`";
    weir.sql(
        "CREATE TABLE %s (id BIGINT NOT NULL, part INT, amount BIGINT, s STRUCT<a: ARRAY<BIGINT>>) USING delta %s TBLPROPERTIES (delta.columnMapping.mode = '%s', delta.deletedFileRetentionDuration = 'interval 0 hours')"
            .formatted(name, partitioned ? "PARTITIONED BY (part)" : "", mapping));
    try (Connection connection = weir.dataSource().getConnection();
        java.sql.Statement sql = connection.createStatement()) {
      for (int step = 0; step < steps; step++) {
        Map<Long, Item> before = new TreeMap<>(model);
        String statement = step < 3 ? insert() : next();
        boolean givesRows = sql.execute(statement);
        if (statement.matches("(?s)(DELETE|UPDATE|MERGE).*")) {
          assertThat(givesRows).isFalse();
          assertThat(sql.getUpdateCount())
              .as(statement)
              .isEqualTo(
                  LongStream.range(0, KEYS)
                      .filter(id -> !Objects.equals(before.get(id), model.get(id)))
                      .count());
        }
        List<List<Object>> expected =
            model.entrySet().stream()
                .map(row ->
                    Arrays.<Object>asList(
                        row.getKey(),
                        row.getValue().part,
                        row.getValue().amount,
                        List.of(List.of(row.getKey()))))
                .toList();
        assertSame(rows(read()), expected);
        assertSame(Kernel.rows(table), expected);
      }
    }
  }

  private Map<Long, Item> some(LongPredicate allowed, Supplier<Integer> part) {
    Map<Long, Item> rows = new TreeMap<>();
    long first = random.nextInt(KEYS - 30);
    // Each amount is new, so that every update shows.
    LongStream.range(first, first + 30)
        .filter(allowed)
        .filter(_ -> random.nextBoolean())
        .forEach(id -> rows.put(id, new Item(part.get(), random.nextLong(1L << 40))));
    return rows;
  }

  private Integer anyPart() {
    return random.nextInt(5) == 0 ? null : random.nextInt(3);
  }

  private static String query(Map<Long, Item> rows) {
    return "SELECT id, part, amount, named_struct('a', array(id)) AS s FROM VALUES (-1L, 0, 0L)%s AS v (id, part, amount) WHERE id >= 0"
        .formatted(
            rows.entrySet().stream()
                .map(row ->
                    ", (%dL, %d, %dL)"
                        .formatted(row.getKey(), row.getValue().part, row.getValue().amount))
                .collect(Collectors.joining()));
  }

  private String insert() {
    Map<Long, Item> rows = some(id -> !model.containsKey(id), this::anyPart);
    model.putAll(rows);
    return "INSERT INTO " + name + " " + query(rows);
  }

  private String next() {
    int low = random.nextInt(KEYS);
    int part = random.nextInt(3);
    return switch (random.nextInt(9)) {
      case 0 -> {
        model.keySet().removeIf(id -> id >= low && id <= low + 9);
        yield "DELETE FROM %s WHERE s.a[0] BETWEEN %d AND %d".formatted(name, low, low + 9);
      }
      case 1 -> {
        model
            .entrySet()
            .removeIf(row ->
                row.getKey() > low && row.getValue().part != null && row.getValue().part != part);
        yield "DELETE FROM %s WHERE id > %d AND part <> %d".formatted(name, low, part);
      }
      case 2 -> {
        model.replaceAll(
            (id, item) -> id < low && id % 3 == 0 ? new Item(part, item.amount + 1) : item);
        yield "UPDATE %s SET part = %d, amount = amount + 1 WHERE id IN (SELECT id * 3 FROM range(%d)) AND id < %d"
            .formatted(name, part, KEYS, low);
      }
      case 3 -> {
        Map<Long, Item> rows = some(_ -> true, this::anyPart);
        model.putAll(rows);
        yield "MERGE INTO %s t USING (%s) n ON t.id = n.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *"
            .formatted(name, query(rows));
      }
      case 4 -> {
        Map<Long, Item> rows = some(_ -> true, this::anyPart);
        model.keySet().removeIf(id -> !rows.containsKey(id) && id == low);
        rows.forEach((id, item) ->
            model.compute(
                id,
                (_, old) ->
                    old == null
                        ? (id % 2 == 0 ? item : null)
                        : id % 3 == 0
                            ? null
                            : id % 3 == 1 ? new Item(old.part, item.amount) : old));
        yield ("MERGE INTO %s t USING (%s) n ON t.id = n.id WHEN MATCHED AND t.id %% 3 = 0 THEN DELETE WHEN MATCHED AND t.id %% 3 = 1 THEN UPDATE SET amount = n.amount"
                + " WHEN NOT MATCHED AND n.id %% 2 = 0 THEN INSERT * WHEN NOT MATCHED BY SOURCE AND t.id = %d THEN DELETE")
            .formatted(name, query(rows), low);
      }
      case 5 -> {
        model.values().removeIf(item -> Objects.equals(item.part, part));
        Map<Long, Item> rows = some(id -> !model.containsKey(id), () -> part);
        model.putAll(rows);
        yield "INSERT INTO %s REPLACE WHERE part = %d %s".formatted(name, part, query(rows));
      }
      case 6 ->
          "OPTIMIZE "
              + name
              + (random.nextBoolean() ? " WHERE part = " + part : "")
              + (random.nextBoolean() ? " ZORDER BY (amount)" : "");
      case 7 -> "VACUUM " + name;
      default -> insert();
    };
  }
}
