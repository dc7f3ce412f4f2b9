package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Where fields go by name and where by position. The answers are Spark 4.3's, but for structs in
 * maps.
 */
class StructsByNameTest extends EngineFixture {
  @Test
  void unionByNameMatchesFieldsAtAnyDepthAndInAnyCase() {
    DataFrame left =
        weir.sql(
            "SELECT named_struct('a', 1, 'b', named_struct('x', 'p', 'y', 'q')) s, array(named_struct('a', 1, 'b', 2), NULL) l, map(1, named_struct('a', 1, 'b', 2)) m");
    DataFrame right =
        weir.sql(
            "SELECT map(1, named_struct('b', 2, 'a', 1)) m, array(named_struct('B', 2, 'a', 1L), NULL) l, named_struct('b', named_struct('Y', 'q', 'x', 'p'), 'A', 1) S");
    DataFrame both = left.unionByName(right);
    assertThat(rows(both)).hasSize(2).containsOnly(rows(left).getFirst());
    assertThat(both.schema().simpleString())
        .isEqualTo(
            "struct<s:struct<a:int,b:struct<x:string,y:string>>,l:array<struct<a:bigint,b:int>>,m:map<int,struct<a:int,b:int>>>");
  }

  @Test
  void aMissingFieldIsNullOnlyIfThatIsAllowed() {
    DataFrame left = weir.sql("SELECT named_struct('z', 1, 'b', 2) s");
    DataFrame right = weir.sql("VALUES (named_struct('c', 'text', 'b', 1)), (NULL) t(s)");
    assertThat(rows(left.unionByName(right, true).selectExpr("s.*", "s IS NULL")))
        .containsExactly("[1,2,null,false]", "[null,1,text,false]", "[null,null,null,true]");
    assertFails(ErrorCode.UNKNOWN_COLUMN, "s.z", () -> left.unionByName(right));
    assertFails(
        ErrorCode.TYPE_MISMATCH,
        "s.c",
        () -> weir.sql("SELECT named_struct('b', 2) s").unionByName(right));
  }

  @Test
  void insertMatchesFieldsByNameOnlyWithByName() {
    weir.sql(
        "CREATE TABLE t (i INT, s STRUCT<a: INT, b: INT>, l ARRAY<STRUCT<a: INT, b: STRING>>)");
    weir.sql(
        "INSERT INTO t SELECT 1, named_struct('b', 2, 'a', 1), array(named_struct('b', 2, 'a', 1))");
    weir.sql(
        "INSERT INTO t BY NAME SELECT 2 i, array(named_struct('b', 'x', 'A', 1)) l, named_struct('B', 2, 'a', 1) s");
    weir.sql("INSERT INTO t BY NAME SELECT 3 i");
    assertFails(
        ErrorCode.UNKNOWN_COLUMN,
        "s.a",
        () -> weir.sql("INSERT INTO t BY NAME SELECT named_struct('x', 2, 'y', 1) s"));
    assertThat(rows("SELECT i, s.a, l[0].b FROM t ORDER BY i"))
        .containsExactly("[1,2,1]", "[2,1,x]", "[3,null,null]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT if(true, %s, %s)",
        "SELECT coalesce(%s, %s)",
        "SELECT array(array(%s), array(%s))",
        "VALUES (1, %s), (2, %s)"
      })
  void oneValueOfStructsInTwoOrdersIsRefused(String form) {
    assertFails(
        ErrorCode.TYPE_MISMATCH,
        "another order",
        () ->
            weir.sql(
                form.formatted("named_struct('a', 1, 'b', 2)", "named_struct('b', 2, 'a', 1)")));
  }

  record Point(int y, int x) {}

  record Route(List<Point> stops, Point start) {}

  @Test
  void aNestedRecordGoesByName() {
    ColumnBatch batch =
        ColumnBatch.of("start STRUCT<X: INT, y: INT>, stops ARRAY<STRUCT<x: INT, y: INT>>");
    batch.addAll(List.of(new Route(List.of(new Point(4, 3)), new Point(2, 1))), Route.class);
    batch.add(new Point(2, 1)).add(List.of(new Point(4, 3))).endRow();
    assertThat(List.of(batch.getRow(0), batch.getRow(1)))
        .allSatisfy(row -> assertThat(row).hasToString("[{1, 2},[{3, 4}]]"));
  }

  @Test
  void columnsThatGoByPositionMustNotBeInAnotherOrder() {
    try (BroadcastTable table =
        weir.createBroadcastTable("b", weir.sql("SELECT 1 AS k, 2 AS v"), "k")) {
      assertFails(
          ErrorCode.TYPE_MISMATCH,
          "another order",
          () -> table.replace(weir.sql("SELECT 2 AS v, 1 AS k")));
      assertFails(
          ErrorCode.TYPE_MISMATCH,
          "another order",
          () -> table.upsert(ColumnBatch.of("v INT, k INT")));
    }
  }
}
