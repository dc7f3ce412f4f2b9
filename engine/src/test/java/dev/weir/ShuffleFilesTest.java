package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.errors.ErrorCode;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Partition files that one engine writes and another reads. */
class ShuffleFilesTest extends EngineFixture {
  private static final String SCHEMA =
      "id BIGINT NOT NULL, `the name` STRING, price DECIMAL(30,2), ok BOOLEAN, day DATE";

  @TempDir Path folder;

  private static Object[] row(long id) {
    return new Object[] {
      id * 0x9E3779B97F4A7C15L,
      id % 7 == 0 ? null : "é".repeat((int) (id % 11)),
      BigDecimal.valueOf(id - 40, -20),
      id % 2 == 0,
      LocalDate.ofEpochDay(id)
    };
  }

  private Path write(String name, int from, int to, int partitions) {
    try (ShuffleWriter writer =
        weir.shuffleWriter(folder.resolve(name), SCHEMA, partitions, "the name", "day")) {
      IntStream.range(from, to).forEach(id -> writer.addRow(row(id)));
      writer.commit();
    }
    return folder.resolve(name);
  }

  @Test
  void anotherEngineReadsEachPartitionOfSeveralWriters() {
    Path[] files = {write("a", 0, 40_000, 9), write("b", 40_000, 40_010, 9), write("c", 0, 0, 9)};
    DataFrame expected =
        weir.createDataFrame(
                IntStream.range(0, 40_010).mapToObj(id -> RowFactory.create(row(id))).toList(),
                SCHEMA)
            .repartition(9, "the name", "day");
    try (Weir other = Weir.builder().memory("16m").open()) {
      ShuffleReader reader = other.shuffleReader(files);
      assertThat(reader.schema()).isEqualTo(expected.schema());
      assertThat(IntStream.range(0, reader.partitions()).mapToLong(reader::rows).toArray())
          .isEqualTo(expected.partitionSizes());
      assertThat(sorted(reader.partition(8)))
          .isEqualTo(sorted(expected.filter("spark_partition_id() = 8")));
      assertThat(reader.all().groupBy("day", "the name").count().count()).isEqualTo(40_010);
      assertThat(other.lastQuery().orElseThrow().bytesShuffled()).isZero();
    }
  }

  @Test
  void nothingIsLeftWithoutACommitAndNothingIsOverwritten() {
    try (ShuffleWriter writer = weir.shuffleWriter(folder.resolve("a"), SCHEMA, 2)) {
      writer.addRow(row(1));
    }
    assertThat(folder).isEmptyDirectory();
    assertFails(ErrorCode.FILE_NOT_FOUND, "a.index", () -> weir.shuffleReader(folder.resolve("a")));
    Path first = write("a", 0, 5, 2);
    assertFails(ErrorCode.IO_FAILED, "already exists", () -> write("a", 0, 5, 2));
    assertFails(ErrorCode.IO_FAILED, "Cannot write", () -> write("missing/a", 0, 5, 2));
    assertFails(
        ErrorCode.INVALID_ARGUMENT, "differ", () -> weir.shuffleReader(first, write("b", 0, 5, 3)));
  }

  @Test
  void anotherVersionIsRefusedByName() throws IOException {
    Path file = write("a", 0, 5, 2);
    byte[] index = Files.readAllBytes(folder.resolve("a.index"));
    index[7] = 9;
    Files.write(folder.resolve("a.index"), index);
    assertFails(
        ErrorCode.UNSUPPORTED,
        "a.index is of shuffle format 9, and this Weir reads only format 1",
        () -> weir.shuffleReader(file));
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "a.index"})
  void everyCutAndEveryChangedByteIsNoticed(String name) throws IOException {
    Path file = write("a", 0, 4, 1);
    byte[] whole = Files.readAllBytes(folder.resolve(name));
    for (int at = 0; at < whole.length; at++) {
      byte[] changed = whole.clone();
      changed[at] ^= (byte) (1 << (at % 8));
      for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, at))) {
        Files.write(folder.resolve(name), damaged);
        assertThatThrownBy(() -> weir.shuffleReader(file).all().collect())
            .hasMessageMatching("\\[(SHUFFLE_CORRUPT|UNSUPPORTED)].*" + name + ".*");
      }
    }
  }
}
