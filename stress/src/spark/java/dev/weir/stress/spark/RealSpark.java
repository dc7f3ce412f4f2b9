package dev.weir.stress.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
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
          .config("spark.sql.shuffle.partitions", "1")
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

  /** Returns the examples of every function that Spark has. */
  List<String> examples() {
    return session.catalog().listFunctions().collectAsList().stream()
        .map(function ->
            session
                .sessionState()
                .catalog()
                .lookupFunctionInfo(new FunctionIdentifier(function.name())))
        .flatMap(function -> function.getExamples().lines())
        .map(String::strip)
        .filter(line -> line.matches("> SELECT .*;"))
        .map(line -> line.substring(2, line.length() - 1))
        .toList();
  }

  /** Returns a statement's schema and sorted rows, or null if Spark cannot plan it. */
  String answer(String sql) {
    try {
      var frame = session.sql(sql);
      String[] names =
          IntStream.range(0, frame.columns().length)
              .mapToObj(at -> "c" + at)
              .toArray(String[]::new);
      String[] texts =
          Stream.of(names).map(name -> "CAST(" + name + " AS STRING)").toArray(String[]::new);
      return frame.schema().catalogString()
          + frame.toDF(names).selectExpr(texts).collectAsList().stream()
              .map(row ->
                  IntStream.range(0, row.size()).mapToObj(row::getString).toList().toString())
              .sorted()
              .toList();
    } catch (Exception e) {
      return e instanceof org.apache.spark.sql.AnalysisException ? null : FAILS;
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
    Supplier<Expression> binding =
        () -> BindReferences.bindReference((Expression) plan.projectList().head(), input, false);
    Expression bound = binding.get();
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
        // A failure ends Spark's task, so an expression may keep what it had half built.
        bound = binding.get();
      }
    }
    return results;
  }

  @Override
  public void close() {
    session.stop();
  }
}
