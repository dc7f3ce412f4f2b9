package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StatementTest extends EngineFixture {
  @TempDir Path folder;

  @Test
  void tablesLiveAsLongAsTheEngineAndEveryReaderSeesAnInsert() {
    long idle = weir.engine().resources().usedBytes();
    try (Weir other = weir.newSession()) {
      other.sql("create table t (id int not null, name varchar(3), code char(2)) using parquet");
    }
    DataFrame earlier =
        weir.sql("create temp view v as select sum(id) from t; cache table v; table v");
    for (int id = 1; id <= 40; id++) {
      weir.sql("insert into t (code, id) values ('x', ?)", new Object[] {id});
    }
    assertThat(rows(earlier)).containsExactly("[820]");
    assertThat(rows("select * from t limit 2")).containsExactly("[1,null,x ]", "[2,null,x ]");
    assertThat(rows("insert overwrite t by name select 'abc  ' name, max(id) id from t; table t"))
        .containsExactly("[40,abc,null]");
    assertThat(rows("show tables")).containsExactly("[default,t,false]", "[,v,true]");
    assertThat(rows("describe t").getFirst()).isEqualTo("[id,int,null]");
    assertThat(rows("create or replace table t as select 7 id; table v")).containsExactly("[7]");
    weir.sql("drop table t; drop view v");
    assertThatThrownBy(earlier::collect).hasMessageContaining("has been dropped");
    assertThat(weir.engine().resources().usedBytes()).isEqualTo(idle);
  }

  @Test
  void aCharColumnComparesAsIfPaddedAndKeepsItsDeclaration() {
    weir.sql(
        "create table c (a char(3) comment 'code', b char(5), v varchar(3)); insert into c values ('x', 'x', 'x'), (default, 'y', 'y')");
    assertThat(
            rows(
                "select a = 'x', a = b, a in ('z', 'x    '), a < 'x', a = v, length(a) from c where b = 'x'"))
        .containsExactly("[true,true,true,false,false,3]");
    assertThat(rows("select count(*) from (select a z from c) q(y) join c on y = b where y = 'x'"))
        .containsExactly("[1]");
    assertThat(rows("describe c"))
        .containsExactly("[a,char(3),code]", "[b,char(5),null]", "[v,varchar(3),null]");
  }

  @Test
  void aFailedInsertChangesNothing() {
    weir.sql("create table t (id int not null, name varchar(3)); insert into t values (1, 'a')");
    Map.of(
            "values (2, 'b'), (null, 'c')",
            "NOT NULL",
            "values (2, 'long')",
            "holds 3",
            "values (2)",
            "have 1 column, but must have one for each of these 2: id, name",
            "(nmae) values ('x')",
            "Did you mean `name`?",
            "select 1 div id, '' from range(2)",
            "DIVIDE_BY_ZERO")
        .forEach((rows, error) ->
            assertThatThrownBy(() -> weir.sql("insert into t " + rows))
                .hasMessageContaining(error));
    assertThat(rows("table t")).containsExactly("[1,a]");
  }

  @Test
  void insertsAndQueriesMayRunAtOnce() {
    weir.sql("create table t (n int)");
    List<CompletableFuture<Void>> writers =
        IntStream.range(0, 3)
            .mapToObj(_ ->
                CompletableFuture.runAsync(
                    () -> {
                      for (int round = 0; round < 30; round++) {
                        weir.sql("insert into t values (1), (-1)");
                        assertThat(rows("select sum(n) from t")).containsExactly("[0]");
                      }
                    },
                    Thread.ofPlatform()::start))
            .toList();
    writers.forEach(CompletableFuture::join);
    assertThat(weir.table("t").count()).isEqualTo(180);
  }

  @Test
  void parametersAreValuesInTheOrderOfTheText() {
    assertThat(
            rows(
                weir.sql(
                    "with t as (select ? a) select a, ?, '?' from t where a < ? order by ? limit ?",
                    new Object[] {1, "'; --", 2, 9, 1})))
        .containsExactly("[1,'; --,?]");
    assertThat(rows(weir.sql("select :n + :n, '1'::int", Map.of("n", 2)))).containsExactly("[4,1]");
    assertThatThrownBy(() -> weir.sql("select :size", Map.of("sise", 1)))
        .hasMessageContaining("Did you mean `sise`?");
    assertThatThrownBy(() -> weir.sql("select ?, ?", new Object[] {1}))
        .hasMessageContaining("parameter 2");
    assertThatThrownBy(() -> weir.sql("select ?", new Object[] {1, 2}))
        .hasMessageContaining("2 values for 1");
  }

  @Test
  void aTenantCannotUndoWhatItsHostChose() throws IOException {
    Path own = Files.createDirectory(folder.resolve("own"));
    String inside = "select * from csv.`" + Files.writeString(own.resolve("a.csv"), "n\n1\n") + "`";
    String outside =
        "select * from csv.`" + Files.writeString(folder.resolve("b.csv"), "n\n2\n") + "`";
    weir.sql("create table t as select 1 n");
    try (Weir tenant =
            weir.newReadOnlySession(Map.of("files.roots", own.toString(), "query.memory", "32m"));
        Weir bare = weir.newReadOnlySession()) {
      assertThat(
              rows(
                  tenant.sql(
                      "set query.memory = 16m; reset; create temp view v as "
                          + inside
                          + "; table v intersect table t")))
          .containsExactly("[1]");
      assertThat(tenant.conf().get("query.memory")).isEqualTo("32m");
      for (String sql :
          List.of(
              outside,
              "insert into t values (2)",
              "truncate table t",
              "drop table t",
              "create table u (n int)")) {
        assertThatThrownBy(() -> tenant.sql(sql)).hasMessageStartingWith("[ACCESS_DENIED]");
      }
      for (String setting :
          List.of(
              "readonly = false",
              "query.memory = 64m",
              "files.roots = " + folder,
              "testing.hash.constant = true")) {
        assertThatThrownBy(() -> tenant.sql("set " + setting))
            .hasMessageStartingWith("[INVALID_SETTING]");
      }
      assertThatThrownBy(() -> bare.sql(inside)).hasMessageStartingWith("[ACCESS_DENIED]");
      assertThatThrownBy(() -> tenant.newSession().sql(outside))
          .hasMessageStartingWith("[ACCESS_DENIED]");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alter table t drop column c",
        "create table t (a int) stored as orc",
        "create function f as 'x'",
        "delete from parquet.`t`",
        "use catalog d",
        "create table t (a int) partitioned by (a)",
        "create global temp view v as select 1",
        "merge with schema evolution into t using s on true when matched then delete",
        "select 'a' collate utf8_lcase",
        "select count(distinct id) over () from range(1)"
      })
  void whatSparkHasAndWeirLacksIsUnsupported(String sql) {
    assertThatThrownBy(() -> weir.sql(sql)).hasMessageStartingWith("[UNSUPPORTED] line 1, column ");
  }
}
