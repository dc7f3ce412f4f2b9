package dev.weir.formats.parquet;

import static dev.weir.formats.Scans.assertFails;
import static dev.weir.formats.parquet.HandMade.longs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.errors.ErrorCode;
import dev.weir.expressions.ColumnRef;
import dev.weir.expressions.Expression;
import dev.weir.expressions.function.registry.Functions;
import dev.weir.formats.Duck;
import dev.weir.formats.Mutations;
import dev.weir.formats.Scans;
import dev.weir.types.StructField;
import dev.weir.vectors.stream.BatchReader;
import dev.weir.vectors.stream.BatchSource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnusualFilesTest extends ParquetFixture {
  private static HandMade plainLongs() {
    return new HandMade(Type.INT64, CompressionCodec.UNCOMPRESSED);
  }

  @Test
  void aColumnMayChangeFromCodesToPlainValues() throws IOException {
    // One bit for each code, and one packed group of them: 1, 0, 1.
    Path file =
        plainLongs()
            .dictionary(2, longs(10, 20))
            .data(3, Encoding.RLE_DICTIONARY, new byte[] {1, 3, 0b101}, 3)
            .data(2, Encoding.PLAIN, longs(1, 0), 16)
            .write(folder.resolve("mixed.parquet"));
    assertThat(open(file).schema().field(0).nullable()).isFalse();
    assertThat(scans.rows(open(file))).hasToString("[[20], [10], [20], [1], [0]]");
  }

  @Test
  void nullsMayBePackedFromTheHighestBit() throws IOException {
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    stored.writeBytes(new byte[] {(byte) 0b1100_0000, (byte) 0b1000_0000});
    stored.writeBytes(longs(1, 2, 3));
    Path file =
        plainLongs().withOldNulls(10, stored.toByteArray()).write(folder.resolve("old.parquet"));
    assertThat(scans.rows(open(file)))
        .hasToString("[[1], [2], [null], [null], [null], [null], [null], [null], [3], [null]]");
  }

  @Test
  void aSnappyPageThatCopiesFromFarBackIsReadWhole() throws IOException {
    use("threads", "1024");
    byte[] half = longs(LongStream.range(0, 16_384).toArray());
    ByteArrayOutputStream stored = new ByteArrayOutputStream();
    stored.writeBytes(new byte[] {(byte) 0x80, (byte) 0x80, 16});
    for (int from = 0; from < half.length; from += 32) {
      stored.write(31 << 2);
      stored.write(half, from, 32);
    }
    for (int from = 0; from < half.length; from += 64) {
      stored.write(63 << 2 | 3);
      stored.write(longs(half.length), 0, Integer.BYTES);
    }
    Path file =
        new HandMade(Type.INT64, CompressionCodec.SNAPPY)
            .data(32_768, Encoding.PLAIN, stored.toByteArray(), 2 * half.length)
            .write(folder.resolve("far.parquet"));
    Duck.assertSame(
        scans.rows(open(file)),
        LongStream.range(0, 32_768).mapToObj(row -> List.<Object>of(row % 16_384)).toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 500_000})
  void aPageIsCheckedAgainstItsChecksum(int rows) throws IOException {
    Path file =
        plainLongs()
            .data(rows, Encoding.PLAIN, new byte[8 * rows], 8 * rows)
            .write(folder.resolve("crc.parquet"));
    try (RandomAccessFile damaged = new RandomAccessFile(file.toFile(), "rw")) {
      damaged.seek(70);
      damaged.write(1);
    }
    assertFails(
        ErrorCode.MALFORMED_FILE,
        () -> scans.drain(open(file).scan(List.of(0), List.of()), _ -> {}),
        "crc.parquet",
        "checksum");
  }

  @Test
  void metadataCannotClaimHugeListsOrNestWithoutEnd() throws IOException {
    byte[] hugeList = {0x29, (byte) 0xFC, -1, -1, -1, 0x07};
    byte[] nested = new byte[1 << 20];
    Arrays.fill(nested, (byte) 0xFC);
    for (byte[] footer : List.of(hugeList, nested)) {
      Path file = plainLongs().withFooter(footer, folder.resolve("footer.parquet"));
      assertFails(ErrorCode.MALFORMED_FILE, () -> open(file), "footer.parquet");
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aFileCutShortWhileItIsReadIsAnError() throws Exception {
    Path file = write("cut.parquet", "SELECT range AS n FROM range(20000)", "ROW_GROUP_SIZE 2048");
    BatchSource scan = open(file).scan(List.of(0), List.of());
    Consumer<BatchReader> cut =
        reader -> {
          try {
            if (reader.morsel() == 3) {
              Files.write(file, new byte[0]);
            }
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    assertFails(ErrorCode.IO_FAILED, () -> scans.drain(scan, cut), "cut.parquet", "cut short");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "COMPRESSION uncompressed",
        "COMPRESSION uncompressed, PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 0",
        "COMPRESSION gzip",
        "COMPRESSION zstd",
        "COMPRESSION brotli"
      })
  @Tag("sweep")
  void aMutatedFileGivesRowsOrAnErrorThatNamesIt(String options) throws Exception {
    assertSurvivesMutation(write("whole.parquet", everyType(40), options), 250);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "alltypes_dictionary",
        "datapage_v2.snappy",
        "delta_encoding_optional_column",
        "hadoop_lz4_compressed",
        "list_columns",
        "nested_maps.snappy",
        "nullable.impala",
        "old_list_structure",
        "repeated_no_annotation",
        "rle_boolean_encoding"
      })
  @Tag("sweep")
  void soDoesAMutatedFileOfAnotherWriter(String name) throws IOException {
    assertSurvivesMutation(Scans.data("parquet").resolve(name + ".parquet"), 400);
  }

  @Test
  void soDoesAMutatedPageThatIsStreamed() throws Exception {
    use("threads", "1024");
    assertSurvivesMutation(
        write(
            "whole.parquet", "SELECT repeat('ab', range % 900) || range AS s FROM range(400)", ""),
        300);
  }

  private void assertSurvivesMutation(Path whole, int rounds) throws IOException {
    Mutations.assertRowsOrCodedErrors(
        Files.readAllBytes(whole),
        folder.resolve("mutated.parquet"),
        rounds,
        file -> {
          ParquetTable table = open(file);
          StructField first = table.schema().field(0);
          if (first.dataType().kind().isNested()) {
            scans.rows(table);
            return;
          }
          Expression column = new ColumnRef(0, first.name(), first.dataType(), true);
          scans.rows(
              table.scan(Scans.allColumns(table), List.of(Functions.call("<=", column, column))));
        });
  }
}
