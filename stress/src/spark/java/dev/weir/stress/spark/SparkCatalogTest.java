package dev.weir.stress.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs one script of statements about tables on Weir and on real Spark, each in a folder of its
 * own.
 */
class SparkCatalogTest {
  private static final String SCRIPT =
      """
      CREATE DATABASE IF NOT EXISTS shop COMMENT 'the shop' LOCATION '@/shop'
      CREATE DATABASE shop
      SHOW DATABASES LIKE 'sh*|x'
      USE nowhere
      USE shop
      SELECT current_database(), current_schema(), current_catalog()
      SHOW CURRENT NAMESPACE
      CREATE TABLE s (day DATE, id INT COMMENT 'the key', name VARCHAR(5), zone STRING) USING # PARTITIONED BY (day, zone) COMMENT 'sales' TBLPROPERTIES ('team' = 'a', x.y = 2)
      CREATE TABLE s (id INT) USING #
      CREATE TABLE IF NOT EXISTS s (id INT) USING #
      SELECT * FROM s
      DESCRIBE s
      DESCRIBE s id
      SHOW COLUMNS IN s FROM shop
      INSERT INTO s PARTITION (day = '2025-01-01', zone = 'a/b') VALUES (1, 'x'), (2, 'y')
      INSERT INTO s PARTITION (day = DATE '2025-01-01', zone) SELECT 3, 'z', 'c'
      INSERT INTO s PARTITION (zone = 'c', day = '2025-01-02') (name, id) VALUES ('w', 4)
      INSERT INTO s BY NAME SELECT NULL AS zone, 5 AS id, DATE '2025-01-03' AS day, 'v' AS name
      INSERT INTO s PARTITION (day = '2025-01-01', zone = 'c') VALUES (1, 'too long')
      INSERT INTO s PARTITION (day = 'soon', zone = 'c') VALUES (1, 'x')
      INSERT INTO s PARTITION (id = 1) VALUES ('x', DATE '2025-01-01', 'c')
      INSERT INTO s PARTITION (day = '2025-01-01', zone = 'c') VALUES (1)
      SELECT * FROM spark_catalog.shop.s
      SELECT shop.s.id, s.name, spark_catalog.shop.s.zone FROM s WHERE day = '2025-01-01'
      SELECT default.s.id FROM s
      SHOW PARTITIONS s
      SHOW PARTITIONS s PARTITION (zone = 'c')
      CREATE TEMP VIEW seen AS SELECT count(*) AS n FROM s
      CACHE TABLE kept AS SELECT sum(id) AS n FROM s
      CREATE VIEW v (k COMMENT 'its key', n) AS SELECT id, name FROM s WHERE id > 1
      CREATE VIEW whole AS SELECT * FROM s
      CREATE VIEW bad AS SELECT * FROM seen
      CREATE OR REPLACE VIEW whole AS SELECT * FROM whole
      INSERT OVERWRITE TABLE s PARTITION (day = '2025-01-01', zone = 'c') VALUES (6, 'u')
      SELECT * FROM s
      SELECT * FROM seen, kept
      SET spark.sql.sources.partitionOverwriteMode = dynamic
      INSERT OVERWRITE TABLE s PARTITION (day = '2025-01-01', zone) VALUES (7, 't', 'd'), (8, 's', 'c')
      SELECT * FROM s
      INSERT OVERWRITE s (id, name, day, zone) VALUES (9, 'r', DATE '2025-01-02', 'c')
      SELECT * FROM s
      SET spark.sql.sources.partitionOverwriteMode = static
      INSERT OVERWRITE TABLE s PARTITION (day = '2025-01-01', zone) VALUES (10, 'q', 'e'), (11, 'p', 'f')
      SELECT * FROM s
      INSERT OVERWRITE TABLE s PARTITION (day = '2025-01-01', zone = 'f') SELECT 1, 'x' WHERE false
      SELECT * FROM s
      ALTER TABLE s ADD COLUMNS (price DECIMAL(5, 2) COMMENT 'each')
      ALTER TABLE s ADD COLUMNS (ID INT)
      SELECT * FROM s
      SELECT * FROM whole
      DESCRIBE v
      ALTER TABLE s DROP PARTITION (day = '2025-01-02', zone = 'c')
      ALTER TABLE s DROP PARTITION (day = '2030-01-01', zone = 'c')
      ALTER TABLE s DROP IF EXISTS PARTITION (day = '2030-01-01', zone = 'c')
      TRUNCATE TABLE s PARTITION (day = '2025-01-03')
      SELECT * FROM s
      ALTER TABLE s SET TBLPROPERTIES ('team' = 'b', 'more' = 'c')
      ALTER TABLE s UNSET TBLPROPERTIES IF EXISTS ('more')
      SHOW TBLPROPERTIES s ('team')
      USE default
      SELECT * FROM shop.v
      SELECT * FROM seen
      SELECT * FROM s
      CREATE TABLE shop.c USING # PARTITIONED BY (p) AS SELECT id % 2 AS p, id FROM range(4)
      SELECT * FROM shop.c
      INSERT OVERWRITE shop.c BY NAME SELECT 5 AS p, 5 AS id
      SELECT * FROM shop.c
      CREATE TABLE shop.l LIKE shop.c
      INSERT INTO shop.l TABLE shop.c
      ALTER TABLE shop.l RENAME TO shop.m
      ALTER TABLE shop.m RENAME TO shop.c
      SELECT shop.m.id, shop.c.p FROM shop.m JOIN shop.c ON shop.m.id = shop.c.id
      TRUNCATE TABLE shop.m
      SELECT * FROM shop.m
      CREATE TABLE shop.b (id BIGINT, x STRING) USING # CLUSTERED BY (id) SORTED BY (x) INTO 4 BUCKETS
      INSERT INTO shop.b SELECT id, 'x' FROM range(9)
      SELECT * FROM shop.b WHERE id = 3
      CREATE TABLE shop.e (id INT, p INT) USING # PARTITIONED BY (p) LOCATION '@/e'
      INSERT INTO shop.e VALUES (1, 1), (2, 2)
      TRUNCATE TABLE shop.e
      ALTER TABLE shop.e DROP PARTITION (p = 1)
      SELECT * FROM shop.e
      ALTER TABLE shop.e ADD IF NOT EXISTS PARTITION (p = 1)
      SELECT * FROM shop.e
      ALTER TABLE shop.e DROP PARTITION (p = 1), PARTITION (p = 2)
      INSERT OVERWRITE shop.e PARTITION (p = 2) VALUES (3)
      SELECT * FROM shop.e
      DROP TABLE shop.e
      CREATE TABLE shop.e USING # OPTIONS (path '@/e')
      MSCK REPAIR TABLE shop.e
      REFRESH TABLE shop.e
      SELECT * FROM shop.e
      CREATE TABLE shop.again USING # LOCATION '@/e' AS SELECT 1 AS id
      CREATE TABLE shop.t (id INT, x STRING) USING csv OPTIONS (sep '|') LOCATION '@/t'
      INSERT INTO shop.t VALUES (1, 'a|b'), (2, NULL)
      SELECT * FROM shop.t
      SELECT * FROM text.`@/t`
      SHOW TABLES IN shop LIKE 's*|v'
      SHOW VIEWS IN shop
      DROP VIEW shop.s
      DROP TABLE shop.nothing
      DROP TABLE IF EXISTS nowhere.nothing
      ALTER VIEW shop.v AS SELECT 1 AS one
      SELECT * FROM shop.v
      DROP DATABASE shop
      DROP DATABASE shop CASCADE
      DROP DATABASE IF EXISTS shop
      SELECT * FROM #.`@/e`
      """
          .replace("#", "parquet");

  @Test
  void everyOutcomeIsSparks(@TempDir Path folder) {
    List<String> differences = new ArrayList<>();
    try (RealSpark spark = new RealSpark();
        Weir weir =
            Weir.builder().config("warehouse", folder.resolve("warehouse").toString()).open()) {
      spark.session.catalog().dropTempView("t");
      for (String sql : SCRIPT.lines().toList()) {
        String expected =
            outcome(() ->
                spark
                    .session
                    .sql(sql.replace("@", folder.resolve("spark").toString()))
                    .collectAsList());
        String actual =
            outcome(() ->
                weir.sql(sql.replace("@", folder.resolve("weir").toString())).collectAsList());
        if (!sql.startsWith("SET") && !actual.equals(expected)) {
          differences.add(sql + "\n  Spark: " + expected + "\n  Weir: " + actual);
        }
      }
    }
    assertThat(differences).isEmpty();
  }

  private static String outcome(Supplier<List<?>> statement) {
    try {
      return statement.get().stream()
          .map(row -> row.toString().replace(", ", ","))
          .sorted()
          .toList()
          .toString();
    } catch (Exception e) {
      return e instanceof WeirException own && own.code() == ErrorCode.INTERNAL
          ? e.toString()
          : RealSpark.FAILS;
    }
  }
}
