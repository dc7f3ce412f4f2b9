package dev.weir.formats.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FirstRowTest extends CsvFixture {
  private static final StructType SCHEMA =
      new StructType().add("from", DataTypes.StringType).add("to", DataTypes.StringType);

  private String withSchema(String text, String... options) {
    return show(open(write("t.csv", text), SCHEMA, options));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2B,410,AER,,0\n2B,411,ASF,Y,0\n",
        "1,2\n3,4\n",
        "a,\\N,1.5\nb,7,2\n",
        "2024-01-31,x\n2024-02-01,y\n",
        "Ada,1990,2001\nBo,1985,2020\n"
      })
  void dataIsNotTakenForAHeaderUnasked(String text) {
    assertThatThrownBy(() -> open(text)).hasMessageContainingAll("t.csv", "`header`");
    assertThat(scans.rows(open(text, "header", "false"))).hasSize(2);
    assertThat(scans.rows(open(text, "header", "true"))).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a,b\nx,y\n", "id,1,2\n7,8,9\n", "shop,2024,2025\nx,8,9\n", "shop,1/22/20\nx,8\n"})
  void aHeaderMayHoldNumbers(String text) {
    assertThat(scans.rows(open(text))).hasSize(1);
  }

  @Test
  void aSchemaLosesNoRow() {
    assertThatThrownBy(() -> withSchema("OSL,LIM\nLIM,OSL\n")).hasMessageContaining("`header`");
    assertThat(withSchema("FROM,target\nLIM,OSL\n")).contains("LIM").doesNotContain("target");
    assertThat(withSchema("a,b\n17,OSL\n")).contains("17");
  }

  @Test
  void aSchemaSwapsNoColumns() {
    assertThatThrownBy(() -> withSchema("to,from\nLIM,OSL\n", "header", "true"))
        .hasMessageContaining("`to` as column 1, where the schema has `from`");
    assertThat(withSchema("to,from\nLIM,OSL\n", "enforceSchema", "true"))
        .isEqualTo(withSchema("from,to\nLIM,OSL\n"));
    assertThatThrownBy(() -> withSchema("from,target\nLIM,OSL\n", "enforceSchema", "false"))
        .hasMessageContaining("`target` as column 2");
  }
}
