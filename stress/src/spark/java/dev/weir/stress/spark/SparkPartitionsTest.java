package dev.weir.stress.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Rows land in the partitions that real Spark puts them in, whatever the key's type. */
class SparkPartitionsTest {
  private static final List<String> KEYS =
      List.of(
          "n % 2 = 0",
          "CAST(n AS TINYINT)",
          "CAST(n * 300 AS SMALLINT)",
          "CAST(n * 20000000 AS INT)",
          "n * 90000000000000000",
          "CAST(CASE n WHEN 1 THEN '-0.0' WHEN 2 THEN 'NaN' ELSE string(n / 7) END AS FLOAT)",
          "CAST(CASE n WHEN 1 THEN '-0.0' WHEN 2 THEN 'NaN' ELSE string(n / 7) END AS DOUBLE)",
          "CAST(n / 8 AS DECIMAL(9,3))",
          "CAST(n * 9000000000000001 AS DECIMAL(18,0))",
          "CAST(n * 129 AS DECIMAL(19,0))",
          "CAST(concat(n, repeat('7', int(abs(n) % 30))) AS DECIMAL(38,4))",
          "substr(repeat('aé€', 20), 1, int(abs(n) % 40))",
          "CAST(repeat('é', int(abs(n) % 17)) AS BINARY)",
          "date_add(DATE '1970-01-01', int(n * 400))",
          "timestamp_micros(n * 99999999999999)",
          "CAST(timestamp_micros(n * 99999999999999) AS TIMESTAMP_NTZ)",
          "string(n % 5), n, CAST(n AS DOUBLE)");

  @Test
  void partitionNumbersAreSparks() {
    try (RealSpark spark = new RealSpark();
        Weir weir = Weir.open()) {
      for (String key : KEYS) {
        for (int partitions : List.of(8, 601)) {
          spark.session.conf().set("spark.sql.shuffle.partitions", partitions);
          spark.session.conf().set("spark.sql.adaptive.enabled", false);
          weir.conf().set("spark.sql.shuffle.partitions", partitions);
          String query =
              "SELECT n, spark_partition_id() FROM (SELECT n FROM (SELECT nullif(id, 50) AS n FROM range(-100, 100)) DISTRIBUTE BY "
                  + key
                  + ")";
          assertThat(weir.sql(query).collectAsList().stream().map(Object::toString))
              .as(key)
              .containsExactlyInAnyOrderElementsOf(
                  spark.session.sql(query).collectAsList().stream().map(Object::toString).toList());
        }
      }
    }
  }
}
