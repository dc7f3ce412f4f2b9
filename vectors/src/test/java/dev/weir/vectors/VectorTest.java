package dev.weir.vectors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Settings;
import dev.weir.memory.MemoryPool;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.DataTypes;
import dev.weir.types.StructType;
import dev.weir.vectors.hash.SparkHash;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class VectorTest {
  private final MemoryPool pool = new MemoryPool(16 << 20);
  private final Workspace workspace =
      Workspace.of(pool.budget("test").reservation("test"), Settings.DEFAULTS);

  @AfterEach
  void close() {
    pool.close();
  }

  private Vector vector(DataType type, Object... values) {
    Vector vector = new Vector(type, workspace);
    vector.start(values.length);
    IntStream.range(0, values.length).forEach(row -> Values.set(vector, row, values[row]));
    return vector;
  }

  private static List<Object> values(Vector vector) {
    return IntStream.range(0, vector.size()).mapToObj(row -> Values.get(vector, row)).toList();
  }

  private int sparkHash(DataType type, Object value) {
    long hash = workspace.buffer().ensure(4);
    SparkHash.start(hash, 1);
    SparkHash.update(vector(type, value), hash);
    return Raw.getInt(hash);
  }

  @Test
  void hashesAreSparks() {
    assertThat(sparkHash(DataTypes.IntegerType, 1)).isEqualTo(-559580957);
    assertThat(sparkHash(DataTypes.LongType, 1L)).isEqualTo(-1712319331);
    assertThat(sparkHash(DataTypes.StringType, "C_HOT")).isEqualTo(583014442);
    assertThat(sparkHash(DataTypes.StringType, null)).isEqualTo(42);
    assertThat(sparkHash(DataTypes.DoubleType, -0.0))
        .isEqualTo(sparkHash(DataTypes.DoubleType, 0.0));
  }

  @Test
  void aLongDecimalHashesAsTheBytesOfItsUnscaledValue() {
    Random random = new Random(2);
    for (int bits = 0; bits < 126; bits++) {
      for (BigInteger value :
          List.of(new BigInteger(bits, random), BigInteger.ONE.shiftLeft(bits).negate())) {
        assertThat(sparkHash(DataTypes.createDecimalType(38, 0), new BigDecimal(value)))
            .isEqualTo(sparkHash(DataTypes.BinaryType, value.toByteArray()));
      }
    }
  }

  @Test
  void viewsCompareAsUnsignedBytes() {
    Random random = new Random(3);
    byte[][] texts = new byte[300][];
    for (int at = 0; at < texts.length; at++) {
      texts[at] = new byte[random.nextInt(30)];
      if (texts[at].length > 0) {
        texts[at][random.nextInt(texts[at].length)] = (byte) (random.nextInt(3) - 1);
      }
    }
    long views = vector(DataTypes.BinaryType, (Object[]) texts).values();
    for (int left = 0; left < texts.length; left++) {
      for (int right = 0; right < texts.length; right++) {
        int expected = Integer.signum(Arrays.compareUnsigned(texts[left], texts[right]));
        assertThat(Integer.signum(Views.compare(views + 16L * left, views + 16L * right)))
            .isEqualTo(expected);
        assertThat(Views.equal(views + 16L * left, views + 16L * right)).isEqualTo(expected == 0);
      }
    }
  }

  @Test
  void aGatheredDictionaryKeepsItsCodesAndFlattensWithItsNulls() {
    Vector coded = new Vector(DataTypes.StringType, workspace);
    long codes =
        coded.startDictionary(4, vector(DataTypes.StringType, "a", null, "longer than twelve"), 7);
    IntStream.range(0, 4).forEach(row -> Raw.putInt(codes + 4L * row, row % 3));
    Vector gathered = new Vector(DataTypes.StringType, workspace);
    gathered.gather(coded, new Selection(workspace).range(1, 3));
    assertThat(gathered.encoding()).isEqualTo(Vector.Encoding.DICTIONARY);
    assertThat(values(gathered)).containsExactly(null, "longer than twelve", "a");
  }

  @Test
  void aConstantFlattensToAnyLength() {
    Vector constant = new Vector(DataTypes.LongType, workspace);
    Values.setConstant(constant, 2, 5L);
    assertThat(values(constant)).containsExactly(5L, 5L);
    constant.resizeConstant(2000);
    assertThat(values(constant)).hasSize(2000).containsOnly(5L);
  }

  @Test
  void selectionsOfSelectionsCompose() {
    VectorBatch batch =
        new VectorBatch(new StructType().add("n", DataTypes.IntegerType), workspace);
    batch
        .resize(6)
        .column(0)
        .gather(
            vector(DataTypes.IntegerType, 0, 1, 2, null, 4, 5),
            new Selection(workspace).range(0, 6));
    SelectedBatch inner =
        new SelectedBatch(workspace).select(batch, new Selection(workspace).range(2, 4));
    SelectedBatch outer =
        new SelectedBatch(workspace).select(inner, new Selection(workspace).range(1, 2));
    assertThat(values(outer.column(0))).containsExactly(null, 4);
  }
}
