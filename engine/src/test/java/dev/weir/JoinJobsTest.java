package dev.weir;

import static dev.weir.functions.broadcast;
import static dev.weir.functions.col;
import static dev.weir.functions.concat;
import static dev.weir.functions.count;
import static dev.weir.functions.desc;
import static dev.weir.functions.lit;
import static dev.weir.functions.round;
import static dev.weir.functions.sum;
import static dev.weir.functions.when;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JoinJobsTest extends EngineFixture {
  @Test
  void employeesJoinBroadcastDepartments() {
    DataFrame joined = employees().join(broadcast(departments()), "dept");
    assertThat(rows(joined))
        .containsExactlyInAnyOrder("[101,1,Alice,HR]", "[102,2,Bob,IT]", "[101,5,Eve,HR]");
    assertThat(joined.explainString()).contains("BroadcastHashJoin");
  }

  @Test
  void aHotCustomerFillsOnePartition() {
    List<Row> orders = new ArrayList<>(Collections.nCopies(700, RowFactory.create("C_HOT", 10)));
    List<Row> customers = new ArrayList<>(List.of(RowFactory.create("C_HOT")));
    for (int number = 1; number <= 100; number++) {
      String id = "C_%03d".formatted(number);
      orders.addAll(Collections.nCopies(3, RowFactory.create(id, 20)));
      customers.add(RowFactory.create(id));
    }
    DataFrame joined =
        weir.createDataFrame(orders, "customer_id STRING, amount INT")
            .repartition(8, "customer_id")
            .join(broadcast(weir.createDataFrame(customers, "customer_id STRING")), "customer_id");
    assertThat(rows(joined.agg(count("*"), sum("amount")))).containsExactly("[1000,13000]");
    long[] sizes = joined.partitionSizes();
    assertThat(sizes).hasSize(8);
    assertThat(Arrays.stream(sizes).sum()).isEqualTo(1000);
    // Spark hashes C_HOT to 583014442.
    assertThat(sizes[583014442 % 8]).isGreaterThanOrEqualTo(700);
  }

  @Test
  void aMillionSkewedRowsAllFindTheirKey() {
    Column id = col("id");
    DataFrame facts =
        weir.range(1_000_000)
            .withColumn(
                "key", when(id.mod(5).equalTo(0), "hot").otherwise(concat(lit("k"), id.mod(1000))));
    DataFrame keys =
        weir.range(1000)
            .select(concat(lit("k"), id).as("key"))
            .union(weir.range(1).select(lit("hot")));
    assertThat(facts.join(broadcast(keys), "key").count()).isEqualTo(1_000_000);
  }

  private DataFrame flights(String file) {
    return weir.read()
        .option("header", false)
        .option("nullValue", "\\N")
        .option("escape", "\"")
        .csv(outsideData("openflights").resolve(file).toString());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void routesJoinAirports(boolean files) {
    if (files) {
      shuffleThroughFiles();
    }
    DataFrame routes = flights("routes.dat").select(col("_c3").as("src_id"));
    DataFrame airports =
        flights("airports.dat").select(col("_c0").as("id"), col("_c3").as("country"));
    Column matches = routes.col("src_id").equalTo(airports.col("id"));
    assertThat(
            rows(
                routes
                    .join(airports, matches)
                    .groupBy("country")
                    .count()
                    .orderBy(desc("count"))
                    .limit(3)))
        .containsExactly("[United States,13100]", "[China,8212]", "[United Kingdom,2663]");
    assertThat(rows(routes.join(airports, matches, "left").agg(count("*"), count("id"))))
        .containsExactly("[67663,67180]");
    QueryReport report = weir.lastQuery().orElseThrow();
    assertThat(report.plan()).contains(files ? "ShuffledHashJoin" : "BroadcastHashJoin");
    assertThat(report.bytesSpilled() > 0).isEqualTo(files);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void revenueByGenre(boolean files) {
    if (files) {
      shuffleThroughFiles();
    }
    Function<String, DataFrame> table =
        name -> weir.read().csv(outsideData("chinook").resolve(name + ".csv").toString()).as(name);
    DataFrame revenue =
        table
            .apply("InvoiceLine")
            .join(table.apply("Track"), "TrackId")
            .join(table.apply("Genre"), "GenreId")
            .groupBy("Genre.Name")
            .agg(
                count("*"),
                round(sum(col("InvoiceLine.UnitPrice").multiply(col("Quantity"))), 2).as("revenue"))
            .orderBy(desc("revenue"));
    assertThat(rows(revenue)).startsWith("[Rock,835,826.65]", "[Latin,386,382.14]");
  }
}
