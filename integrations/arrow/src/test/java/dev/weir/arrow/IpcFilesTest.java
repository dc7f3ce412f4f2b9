package dev.weir.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.DataFrame;
import dev.weir.Weir;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryEncoder;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowFileReader;
import org.apache.arrow.vector.ipc.ArrowFileWriter;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.ipc.ArrowWriter;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Arrow's own readers and writers are the other side. */
class IpcFilesTest extends ArrowFixture {
  private Path write(
      String name,
      VectorSchemaRoot root,
      DictionaryProvider dictionaries,
      CompressionUtil.CodecType codec)
      throws IOException {
    Path file = folder.resolve(name);
    FileChannel out =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    var codecs =
        codec == CompressionUtil.CodecType.NO_COMPRESSION
            ? NoCompressionCodec.Factory.INSTANCE
            : CommonsCompressionFactory.INSTANCE;
    try (ArrowWriter writer =
        name.endsWith("s")
            ? new ArrowStreamWriter(root, dictionaries, out, IpcOption.DEFAULT, codecs, codec)
            : new ArrowFileWriter(
                root, dictionaries, out, Map.of(), IpcOption.DEFAULT, codecs, codec)) {
      writer.writeBatch();
    }
    return file;
  }

  private Path write(String name, int rows, CompressionUtil.CodecType codec) throws IOException {
    try (VectorSchemaRoot root = WeirArrow.collect(everyType(rows), allocator)) {
      return write(name, root, null, codec);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "a.arrow, NO_COMPRESSION",
    "a.feather, LZ4_FRAME",
    "a.arrow, ZSTD",
    "a.arrows, NO_COMPRESSION",
    "a.arrows, ZSTD"
  })
  void weirReadsWhatArrowWrote(String name, CompressionUtil.CodecType codec) throws IOException {
    DataFrame read = weir.read().load(write(name, 300, codec).toString());
    assertSame(read, everyType(300));
    assertSame(read.select("r", "k", "s"), everyType(300).select("r", "k", "s"));
    assertThat(read.count()).isEqualTo(300);
  }

  @ParameterizedTest
  @ValueSource(strings = {"coded.arrow", "coded.arrows"})
  void dictionariesAreRead(String name) throws IOException {
    try (VectorSchemaRoot words = WeirArrow.collect(weir.sql("VALUES ('x'), ('y')"), allocator);
        VectorSchemaRoot plain =
            WeirArrow.collect(weir.sql("VALUES ('y', 1), (NULL, 2)"), allocator)) {
      Dictionary dictionary =
          new Dictionary(words.getVector(0), new DictionaryEncoding(4, false, null));
      try (IntVector codes = (IntVector) DictionaryEncoder.encode(plain.getVector(0), dictionary)) {
        Path file =
            write(
                name,
                VectorSchemaRoot.of(codes, plain.getVector(1)),
                new DictionaryProvider.MapDictionaryProvider(dictionary),
                CompressionUtil.CodecType.NO_COMPRESSION);
        assertThat(text(weir.sql("SELECT * FROM arrow.`" + file + "`")))
            .containsExactly("[y, 1]", "[null, 2]");
        assertThat(text(weir.sql("SELECT col2 FROM arrow.`" + file + "`")))
            .containsExactly("[1]", "[2]");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 30_000})
  @Tag("sweep")
  void arrowReadsWhatWeirWrote(int rows) throws IOException {
    Path file = folder.resolve("out.arrow");
    everyType(rows).write().option("singleFile", true).save(file.toString());
    try (ArrowFileReader reader = new ArrowFileReader(FileChannel.open(file), allocator)) {
      assertSame(WeirArrow.read(weir, reader), everyType(rows));
      assertThat(reader.getRecordBlocks().size() > 1).isEqualTo(rows > 0);
    }
    assertSame(weir.read().load(file.toString()), everyType(rows));
  }

  @Test
  void aNarrowDecimalIsRefusedByName() throws IOException {
    Path file = folder.resolve("narrow.arrows");
    Field price = Field.nullable("price", new ArrowType.Decimal(12, 2, 64));
    try (FileChannel out =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      MessageSerializer.serialize(new WriteChannel(out), new Schema(List.of(price)));
    }
    assertFails(
        ErrorCode.UNSUPPORTED,
        "`price` has Arrow's type Decimal64",
        () -> weir.read().load(file.toString()));
  }

  @Test
  void foldersWorkAsForOtherFormats() throws IOException {
    String path = folder.resolve("table").toString();
    DataFrame rows = weir.sql("SELECT id AS k, CAST(id % 3 AS INT) AS p FROM range(30)");
    for (String mode : List.of("error", "overwrite", "append")) {
      rows.write().format("arrow").mode(mode).partitionBy("p").save(path);
    }
    assertSame(weir.read().load(path).where("p = 1"), rows.union(rows).where("p = 1"));
    assertFails(ErrorCode.UNSUPPORTED, "merged", () -> weir.compact(path));
    assertFails(
        ErrorCode.UNSUPPORTED,
        "INSERT",
        () -> weir.sql("INSERT INTO arrow.`" + path + "` VALUES (1, 1)"));
    Path outside = write("secret.arrow", 1, CompressionUtil.CodecType.NO_COMPRESSION);
    Files.createSymbolicLink(Path.of(path, "p=1", "link.arrow"), outside);
    assertFails(ErrorCode.TYPE_MISMATCH, "Read them apart", () -> weir.read().load(path));
    try (Weir tenant = weir.newReadOnlySession(Map.of("files.roots", path))) {
      assertFails(
          ErrorCode.ACCESS_DENIED,
          "link.arrow",
          () -> tenant.sql("SELECT * FROM arrow.`" + path + "`"));
    }
  }

  @ParameterizedTest
  @CsvSource({"a.arrow, NO_COMPRESSION", "a.arrows, ZSTD", "a.arrow, LZ4_FRAME"})
  @Tag("sweep")
  void aDamagedFileGivesRowsOrACodedError(String name, CompressionUtil.CodecType codec)
      throws IOException {
    Path file = write(name, 12, codec);
    byte[] whole = Files.readAllBytes(file);
    Random random = new Random(10);
    int failures = 0;
    for (int round = 0; round < Integer.getInteger("weir.mutations", 400); round++) {
      byte[] damaged =
          Arrays.copyOf(whole, round % 20 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
      for (int change = 0; change < 3; change++) {
        damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      }
      Files.write(file, damaged);
      try {
        assertThat(weir.read().load(file.toString()).limit(100).collectBatch().size())
            .isLessThanOrEqualTo(100);
      } catch (WeirException e) {
        assertThat(e)
            .matches(
                error -> error.code() != ErrorCode.INTERNAL, "is not internal: " + e.getCause());
        failures++;
      }
    }
    assertThat(failures).isGreaterThan(100);
  }

  @Test
  void aGivenSchemaSwapsNoFields() {
    String path = folder.resolve("structs").toString();
    weir.sql("SELECT named_struct('a', 1, 'b', 2) AS s").write().format("arrow").save(path);
    dev.weir.DataFrameReader reader = weir.read().format("arrow");
    assertThat(
            reader.schema("s STRUCT<A BIGINT, b INT>").load(path).select("s.a").first().getLong(0))
        .isOne();
    assertThatThrownBy(() -> reader.schema("s STRUCT<b INT, a INT>").load(path))
        .hasMessageContaining("select its fields");
  }
}
