package dev.weir.stress.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.unsafe.types.UTF8String;

/** Spark in local mode. Expressions are run a row at a time, so each row has its own outcome. */
final class RealSpark implements AutoCloseable {
  static final String FAILS = "<fails>";

  final SparkSession session =
      SparkSession.builder()
          .master("local[1]")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.driver.bindAddress", "127.0.0.1")
          .config("spark.ui.enabled", "false")
          .config("spark.log.level", "OFF")
          .config("spark.sql.session.timeZone", "UTC")
          .config("spark.sql.legacy.timeParserPolicy", "CORRECTED")
          .config("spark.sql.alwaysInlineCommonExpr", "true")
          // It drops casts that its users would have made long before.
          .config(
              "spark.sql.optimizer.excludedRules",
              "org.apache.spark.sql.catalyst.optimizer.UnwrapCastInBinaryComparison")
          .getOrCreate();

  RealSpark() {
    var schema = org.apache.spark.sql.types.StructType.fromDDL("s0 STRING, s1 STRING, s2 STRING");
    session.createDataFrame(session.emptyDataFrame().rdd(), schema).createOrReplaceTempView("t");
  }

  /** Returns the type of an expression over s0, s1 and s2, or null if Spark refuses it. */
  String type(String expression) {
    try {
      return session
          .sql("SELECT " + expression + " FROM t")
          .schema()
          .fields()[0]
          .dataType()
          .simpleString();
    } catch (Exception _) {
      return null;
    }
  }

  List<String> evaluate(String expression, List<List<String>> rows) {
    Project plan =
        (Project)
            session
                .sql("SELECT " + expression + " AS result FROM t")
                .queryExecution()
                .optimizedPlan();
    var input =
        org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(
            plan.child().output());
    var bound =
        BindReferences.bindReference(
            (org.apache.spark.sql.catalyst.expressions.Expression) plan.projectList().head(),
            input,
            false);
    List<String> results = new ArrayList<>();
    for (List<String> row : rows) {
      try {
        results.add(
            Objects.toString(
                bound.eval(
                    new GenericInternalRow(row.stream().map(UTF8String::fromString).toArray())),
                null));
      } catch (Exception _) {
        results.add(FAILS);
      }
    }
    return results;
  }

  @Override
  public void close() {
    session.stop();
  }
}
