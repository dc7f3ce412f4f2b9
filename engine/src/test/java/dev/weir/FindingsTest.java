package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.profile.Finding;
import dev.weir.profile.Finding.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each finding has a query that shows it and nothing else, and a twin that shows nothing. */
class FindingsTest extends EngineFixture {
  private static final String HOT = "(select if(id % 10 < 7, 42, id) k from range(300000))";
  private static final String EVEN = "(select if(id % 10 < 7, id, id + 1) k from range(300000))";

  /** Returns a kind, words of its finding, a query with a gap, and what fills it in each twin. */
  static Stream<Arguments> twins() {
    return Stream.of(
        Arguments.of(
            Kind.SKEW,
            "The key 42 has about",
            "select /*+ shuffle_hash(r) */ count(*) from @ l join range(300001) r on k = id",
            HOT,
            EVEN),
        Arguments.of(
            Kind.SKEW,
            "The key 42 has about",
            "select /*+ repartition(16, k) */ k from @",
            HOT,
            EVEN),
        Arguments.of(
            Kind.SKEW,
            "The key 42 has about",
            "select row_number() over (partition by k order by k) from @",
            HOT,
            EVEN),
        Arguments.of(
            Kind.ROW_MULTIPLICATION,
            "It made 30,000 rows from 10,000 on the left and 300 on the right",
            "select count(*) from range(10000) l left join range(300) r on l.id % 100 = r.id % @",
            "100",
            "300"),
        Arguments.of(
            Kind.ROW_MULTIPLICATION,
            "no condition of equality",
            "select sum(l.id * r.id) from range(2000) l, range(@) r",
            "600",
            "1"),
        Arguments.of(
            Kind.NESTED_LOOP,
            "((id + id) < 0), has no equality or range between the two sides, so it tests each of 10,000 rows on the left against 10,000 on the right",
            "select count(*) from range(10000) l left join range(10000) r on l.id @",
            "+ r.id < 0",
            "= r.id"),
        Arguments.of(
            Kind.NESTED_LOOP,
            "its condition, ((id + id) < 0), on each",
            "select count(*) from range(15000) l join range(15000) r on l.id % @ = r.id % @ and l.id + r.id < 0",
            "2",
            "5000"),
        Arguments.of(
            Kind.BROADCAST_FALLBACK,
            "raise broadcast.limit",
            "set broadcast.limit = @; select /*+ broadcast(r) */ count(*) from range(100000) l join range(100000) r on l.id * 3 = r.id * 3",
            "100k",
            "10m"),
        Arguments.of(
            Kind.HEAVY_SPILL,
            "Raise query.memory to about",
            "set query.memory = @; select max(r) from (select rank() over (order by xxhash64(id), id + 1, id + 2) r from range(800000))",
            "10m",
            "200m"),
        Arguments.of(
            Kind.TOO_MANY_PARTITIONS,
            "into 2,000 partitions, about 10 each",
            "select /*+ repartition(@, id) */ id from range(20000)",
            "2000",
            "4"),
        Arguments.of(
            Kind.TOO_FEW_PARTITIONS,
            "only 1 of the 2 workers",
            "select /*+ repartition(@) */ id from range(600000)",
            "1",
            "4"),
        Arguments.of(
            Kind.NEEDLESS_REPARTITION,
            "It moved 100,000 rows",
            "select k, count(*) from (select /*+ repartition(8, @) */ id % 999 k, id from range(100000)) group by k",
            "id",
            "k"),
        Arguments.of(
            Kind.BAD_ESTIMATE,
            "it gave 200,000",
            "select count(*) from (select * from range(200000) where @) l join range(300000) r using (id)",
            "sign(id) >= 0 and sign(id + 1) = 1 and sign(id + 2) = 1",
            "id >= 0"));
  }

  @ParameterizedTest
  @MethodSource("twins")
  @Tag("sweep")
  void aFaultIsFoundAndItsTwinIsHealthy(
      Kind kind, String words, String sql, String faulty, String healthy) {
    weir.conf().set("profile.values", true);
    assertThat(findings(sql.replace("@", faulty)))
        .as(plan())
        .singleElement()
        .satisfies(finding -> {
          assertThat(finding.kind()).isEqualTo(kind);
          assertThat(finding.toString()).contains(words);
        });
    assertThat(findings(sql.replace("@", healthy))).as(plan()).isEmpty();
  }

  @Test
  void manySmallFilesAreFoundAndOneIsNot(@TempDir Path folder) throws IOException {
    for (int file = 0; file < 60; file++) {
      Files.writeString(folder.resolve(file + ".csv"), "n\n1\n2\n");
    }
    assertThat(findings("select sum(n) from csv.`" + folder + "`"))
        .singleElement()
        .satisfies(finding -> {
          assertThat(finding.kind()).isEqualTo(Kind.SMALL_FILES);
          assertThat(finding.evidence()).contains("60 files of about 6 B each");
        });
    assertThat(findings("select sum(n) from csv.`" + folder.resolve("0.csv") + "`")).isEmpty();
  }

  private List<Finding> findings(String sql) {
    try (RowIterator rows = weir.sql(sql).toLocalIterator()) {
      return rows.report().findings();
    }
  }

  private String plan() {
    return weir.lastQuery().orElseThrow().plan().replace("%", "%%");
  }
}
