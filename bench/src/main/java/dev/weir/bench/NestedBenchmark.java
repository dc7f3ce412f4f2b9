package dev.weir.bench;

import dev.weir.bench.peers.LoadedPeers;
import dev.weir.bench.peers.Peer;
import dev.weir.bench.peers.Tables;
import dev.weir.bench.reports.Answers;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Queries of three million events with a struct, two arrays and JSON text, beside DuckDB. */
@State(Scope.Benchmark)
public class NestedBenchmark {
  private static final String EVENTS =
      """
      SELECT i AS id, k, {'name': 'user-' || u, 'age': age, 'city': 'city-' || city, 'score': u / 7} AS who,
        list_transform(range(u % 9), lambda n: (hash(i, n) % 1000)::INT) AS nums,
        list_transform(range(u % 5), lambda n: {'sku': 'sku-' || hash(i, n, 's') % 500,
          'qty': (1 + hash(i, n, 'q') % 9)::INT, 'price': (hash(i, n, 'p') % 10000)::BIGINT}) AS items,
        to_json({'id': i, 'kind': 'kind-' || k % 12, 'device': {'os': 'os-' || u % 5, 'version': age},
          'tags': ['tag-' || city, 'tag-' || k], 'amount': u % 1000})::VARCHAR AS doc
      FROM (SELECT i,
      """
          + String.join(
              ", ",
              Tables.draw("k", 1000) + " AS k",
              Tables.draw("u", 200_000) + " AS u",
              Tables.draw("age", 80) + " AS age",
              Tables.draw("city", 300) + " AS city")
          + " FROM range(3000000) t(i))";

  /** A query whose answer is small, and DuckDB's way to write it. */
  public enum Job {
    FIELD_FILTER("SELECT count(*), max(who.score) FROM events WHERE who.age > 60"),
    FIELD_GROUPS("SELECT who.city, sum(who.age) FROM events GROUP BY 1 ORDER BY 1"),
    ELEMENTS(
        "SELECT sum(try_element_at(nums, 2)), sum(size(nums)), sum(get(items, 0).qty) FROM events",
        "SELECT sum(nums[2]), sum(len(nums)), sum(items[1].qty) FROM events"),
    CONTAINS("SELECT count(*) FROM events WHERE array_contains(nums, 7)"),
    EXPLODE(
        "SELECT sum(n), count(*) FROM events LATERAL VIEW explode(nums) t AS n",
        "SELECT sum(n), count(*) FROM (SELECT unnest(nums) AS n FROM events)"),
    EXPLODE_STRUCTS(
        "SELECT item.sku, sum(item.qty * item.price) FROM events LATERAL VIEW explode(items) t AS item GROUP BY 1 ORDER BY 1",
        "SELECT item.sku, sum(item.qty * item.price) FROM (SELECT unnest(items) AS item FROM events) GROUP BY 1 ORDER BY 1"),
    TRANSFORM(
        "SELECT sum(array_max(transform(nums, n -> n * 2 + k))) FROM events",
        "SELECT sum(list_max(list_transform(nums, lambda n: n * 2 + k))) FROM events"),
    FILTER(
        "SELECT sum(size(filter(items, item -> item.qty > 4))) FROM events",
        "SELECT sum(len(list_filter(items, lambda item: item.qty > 4))) FROM events"),
    FOLD(
        "SELECT sum(aggregate(items, 0L, (total, item) -> total + item.qty * item.price)) FROM events",
        "SELECT sum(list_sum(list_transform(items, lambda item: item.qty * item.price))) FROM events"),
    COLLECT(
        "SELECT sum(size(ids)), sum(array_max(ids)) FROM (SELECT collect_list(id) AS ids FROM events GROUP BY who.name)",
        "SELECT sum(len(ids)), sum(list_max(ids)) FROM (SELECT list(id) AS ids FROM events GROUP BY who.name)"),
    JSON_PATHS(
        "SELECT get_json_object(doc, '$.device.os'), sum(CAST(get_json_object(doc, '$.amount') AS INT)) FROM events GROUP BY 1 ORDER BY 1",
        "SELECT found[1], sum(found[2]::INT) FROM (SELECT json_extract_string(doc, ['$.device.os', '$.amount']) AS found FROM events) GROUP BY 1 ORDER BY 1"),
    FROM_JSON(
        "SELECT d.kind, sum(d.device.version), sum(size(d.tags)) FROM (SELECT from_json(doc, 'kind STRING, device STRUCT<version: INT>, tags ARRAY<STRING>') AS d FROM events) GROUP BY 1 ORDER BY 1",
        "SELECT d.kind, sum(d.device.version), sum(len(d.tags)) FROM (SELECT from_json(doc, '{\"kind\": \"VARCHAR\", \"device\": {\"version\": \"INT\"}, \"tags\": [\"VARCHAR\"]}') AS d FROM events) GROUP BY 1 ORDER BY 1"),
    TO_JSON("SELECT sum(length(to_json(items))) FROM events");

    private final String sql;
    private final String duckSql;

    Job(String sql) {
      this(sql, sql);
    }

    Job(String sql, String duckSql) {
      this.sql = sql;
      this.duckSql = duckSql;
    }
  }

  @Param({"memory", "parquet"})
  public String from;

  @Param public Job job;

  @Param({"weir", "duckdb"})
  public String subject;

  private Peer peer;

  @Setup
  public void load() {
    peer =
        LoadedPeers.get(
            subject,
            0,
            "nested-" + from,
            opened ->
                opened.table(
                    "events", Tables.written("nested-events", EVENTS), from.equals("memory")));
  }

  @Benchmark
  public String query() {
    return Answers.check(job.name(), peer.answer(subject.equals("duckdb") ? job.duckSql : job.sql));
  }
}
