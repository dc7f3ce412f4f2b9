package dev.weir;

import static dev.weir.functions.col;
import static dev.weir.functions.sum;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MistakesTest extends EngineFixture {
  @TempDir Path folder;

  @Test
  void anUnknownColumnIsRefusedAtOnceWithItsNearMatch() {
    assertThatThrownBy(() -> employees().select("nmae"))
        .hasMessage("[UNKNOWN_COLUMN] There is no column `nmae`. Did you mean `name`?");
    employees().createOrReplaceTempView("staff");
    assertThatThrownBy(() -> weir.sql("select id,\n  dpet from staff"))
        .hasMessageContainingAll("line 2, column 3", "`dept`");
    assertThatThrownBy(() -> employees().join(departments(), "dept", "lefft"))
        .hasMessageContaining("Did you mean `left`?");
  }

  @Test
  void aWrongTypeNamesBothTypes() {
    assertThatThrownBy(() -> employees().filter(col("id").equalTo(LocalDate.EPOCH)))
        .hasMessageContainingAll("[TYPE_MISMATCH]", "int and date");
    assertThatThrownBy(() ->
            weir.createDataFrame(List.of(RowFactory.create(1), RowFactory.create("x")), "n int"))
        .hasMessageContainingAll("[TYPE_MISMATCH]", "`n`", "index 1", "String");
    Row charlie = employees().filter("id = 3").first();
    assertThatThrownBy(() -> charlie.getLong(0))
        .hasMessageContainingAll("`id`", "Integer, not Long");
    assertThatThrownBy(() -> charlie.getInt(2)).hasMessageContaining("is null");
    assertThatThrownBy(() -> charlie.get(3)).hasMessageStartingWith("[INVALID_ARGUMENT]");
  }

  @Test
  void aMissingFileNamesItsNeighbour() throws IOException {
    Files.writeString(folder.resolve("orders.csv"), "n\n1\n");
    assertThatThrownBy(() -> weir.read().csv(folder.resolve("order.csv").toString()))
        .hasMessageContainingAll("[FILE_NOT_FOUND]", "Did you mean `orders.csv`?");
  }

  @Test
  void aBadCellNamesItsFileLineAndColumn() throws IOException {
    Path file = Files.writeString(folder.resolve("orders.csv"), "id,amount\n1,5\n2,five\n");
    assertThatThrownBy(
            () -> weir.read().schema("id int, amount int").csv(file.toString()).collect())
        .hasMessageContainingAll("[MALFORMED_FILE]", "orders.csv", "line 3", "amount", "five");
  }

  @Test
  void badValuesNameTheExpressionAndTheValue() {
    assertThatThrownBy(() -> employees().select(col("id").multiply(Integer.MAX_VALUE)).collect())
        .hasMessage(
            "[ARITHMETIC_OVERFLOW] `(id * 2147483647)` overflows int for 2 and 2147483647.");
    assertThatThrownBy(
            () -> weir.range(Long.MAX_VALUE - 3, Long.MAX_VALUE).agg(sum("id")).collect())
        .hasMessageContainingAll("[ARITHMETIC_OVERFLOW]", "sum(id)");
    assertThatThrownBy(() -> employees().select(col("name").cast("int")).collect())
        .hasMessageContainingAll("[INVALID_CAST]", "'Alice'", "CAST(name AS INT)");
  }
}
