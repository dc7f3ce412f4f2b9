package dev.weir;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Splits rows by a hash of their values, since the numbers of {@code rand} follow the rows' order,
 * which differs from run to run.
 */
final class RandomSplits {
  private RandomSplits() {}

  static List<DataFrame> of(DataFrame rows, double[] weights, long seed) {
    double total = DoubleStream.of(weights).sum();
    if (!(total > 0 && Double.isFinite(total))
        || DoubleStream.of(weights).anyMatch(weight -> weight < 0)) {
      throw new WeirException(
          ErrorCode.INVALID_ARGUMENT,
          "No weight may be negative, and one must be positive: " + Arrays.toString(weights) + ".");
    }
    DataFrame numbered =
        rows.toDF(
            IntStream.range(0, rows.schema().size())
                .mapToObj(at -> "c" + at)
                .toArray(String[]::new));
    // A hash passes over nulls, so each is preceded by a flag. JSON tells apart those in nested
    // values.
    String values =
        numbered.schema().fields().stream()
            .map(field ->
                (field.dataType().kind().isNested()
                        ? ", to_json(array(%s))"
                        : ", isnull(%1$s), %1$s")
                    .formatted(field.name()))
            .collect(Collectors.joining());
    // Equal rows are numbered, so that they need not stay together.
    DataFrame drawn =
        numbered
            .withColumn("row", functions.expr("xxhash64(" + seed + "L" + values + ")"))
            .withColumn(
                "draw",
                functions.expr(
                    "shiftrightunsigned(xxhash64(row, row_number() OVER (PARTITION BY row ORDER BY row)), 11) / "
                        + (1L << 53)
                        + "D"));
    List<DataFrame> parts = new ArrayList<>();
    double start = 0;
    for (double weight : weights) {
      Column reached = functions.col("draw").geq(start / total);
      start += weight;
      parts.add(
          drawn
              .filter(
                  parts.size() == weights.length - 1
                      ? reached
                      : reached.and(functions.col("draw").lt(start / total)))
              .drop("row", "draw")
              .toDF(rows.columns()));
    }
    return parts;
  }
}
