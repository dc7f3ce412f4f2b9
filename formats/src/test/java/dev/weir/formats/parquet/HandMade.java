package dev.weir.formats.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** Writes a file of one required column page by page, for what DuckDB does not write. */
final class HandMade {
  private static final byte[] MAGIC = {'P', 'A', 'R', '1'};

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final ColumnMetaData chunk;
  private FieldRepetitionType repetition = FieldRepetitionType.REQUIRED;

  HandMade(Type type, CompressionCodec codec) {
    chunk =
        new ColumnMetaData(
            type, List.of(Encoding.PLAIN), List.of("v"), codec, 0, 0, 0, MAGIC.length);
    bytes.writeBytes(MAGIC);
  }

  static byte[] longs(long... values) {
    ByteBuffer buffer = ByteBuffer.allocate(8 * values.length).order(ByteOrder.LITTLE_ENDIAN);
    buffer.asLongBuffer().put(values);
    return buffer.array();
  }

  static byte[] doubles(double... values) {
    return longs(Arrays.stream(values).mapToLong(Double::doubleToLongBits).toArray());
  }

  HandMade dictionary(int entries, byte[] stored) throws IOException {
    PageHeader header = new PageHeader(PageType.DICTIONARY_PAGE, stored.length, stored.length);
    return page(
        header.setDictionary_page_header(new DictionaryPageHeader(entries, Encoding.PLAIN)),
        stored);
  }

  HandMade data(int rows, Encoding encoding, byte[] stored, int size) throws IOException {
    chunk.num_values += rows;
    DataPageHeader data = new DataPageHeader(rows, encoding, Encoding.RLE, Encoding.RLE);
    return page(
        new PageHeader(PageType.DATA_PAGE, size, stored.length).setData_page_header(data), stored);
  }

  /** Adds a plain page of bigints, with its bounds in its header. */
  HandMade data(int rows, byte[] stored, long least, long greatest) throws IOException {
    chunk.num_values += rows;
    DataPageHeader data =
        new DataPageHeader(rows, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)
            .setStatistics(
                new Statistics().setMin_value(longs(least)).setMax_value(longs(greatest)));
    return page(
        new PageHeader(PageType.DATA_PAGE, stored.length, stored.length).setData_page_header(data),
        stored);
  }

  /** Adds a plain page that starts with its nulls in the oldest encoding. */
  HandMade withOldNulls(int rows, byte[] stored) throws IOException {
    chunk.num_values += rows;
    repetition = FieldRepetitionType.OPTIONAL;
    DataPageHeader data =
        new DataPageHeader(rows, Encoding.PLAIN, Encoding.BIT_PACKED, Encoding.BIT_PACKED);
    return page(
        new PageHeader(PageType.DATA_PAGE, stored.length, stored.length).setData_page_header(data),
        stored);
  }

  private HandMade page(PageHeader header, byte[] stored) throws IOException {
    CRC32 checksum = new CRC32();
    checksum.update(stored);
    Util.writePageHeader(header.setCrc((int) checksum.getValue()), bytes);
    bytes.writeBytes(stored);
    chunk.total_uncompressed_size += header.uncompressed_page_size;
    return this;
  }

  HandMade bounds(byte[] least, byte[] greatest) {
    chunk.setStatistics(new Statistics().setMin_value(least).setMax_value(greatest));
    return this;
  }

  Path write(Path file) throws IOException {
    List<SchemaElement> schema =
        List.of(
            new SchemaElement("root").setNum_children(1),
            new SchemaElement("v").setType(chunk.type).setRepetition_type(repetition));
    RowGroup group =
        new RowGroup(List.of(new ColumnChunk(0).setMeta_data(chunk)), 0, chunk.num_values);
    FileMetaData footer = new FileMetaData(1, schema, chunk.num_values, List.of(group));
    footer.addToColumn_orders(ColumnOrder.TYPE_ORDER(new TypeDefinedOrder()));
    ByteArrayOutputStream metadata = new ByteArrayOutputStream();
    Util.writeFileMetaData(footer, metadata);
    return withFooter(metadata.toByteArray(), file);
  }

  Path withFooter(byte[] footer, Path file) throws IOException {
    bytes.writeBytes(footer);
    bytes.write(longs(footer.length), 0, Integer.BYTES);
    bytes.writeBytes(MAGIC);
    return Files.write(file, bytes.toByteArray());
  }
}
