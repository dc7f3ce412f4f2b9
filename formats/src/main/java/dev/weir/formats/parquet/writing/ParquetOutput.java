package dev.weir.formats.parquet.writing;

import dev.weir.core.Sizes;
import dev.weir.formats.Options;
import dev.weir.formats.encoding.OutputFormat;
import dev.weir.formats.output.Bytes;
import dev.weir.formats.parquet.decoding.SparkSchema;
import dev.weir.memory.Page;
import dev.weir.types.StructType;
import dev.weir.vectors.Batch;
import dev.weir.vectors.Vector;
import dev.weir.vectors.Workspace;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/** Parquet, in which each chunk is a row group. */
public final class ParquetOutput implements OutputFormat<ParquetOutput.Group> {
  public static final List<String> OPTIONS = List.of("compression");

  private static final String MAGIC = "PAR1";
  private static final long PAGE_WRITER_BYTES = 5L * ColumnWriter.PAGE_BYTES;

  private final List<Branch> branches;

  /** The stored columns: each flat one, and the leaves of the others. */
  private final List<ColumnType> columns;

  private final String compression;
  private final CompressionCodec codec;

  private final StructType types;

  public ParquetOutput(StructType schema, Options options) {
    this(schema, options, Map.of());
  }

  /**
   * Takes the ids of fields by their paths, in which an array's element is {@code list, element},
   * and a map's key and value are under {@code key_value}.
   */
  public ParquetOutput(StructType schema, Options options, Map<List<String>, Integer> fieldIds) {
    this.types = schema;
    branches =
        schema.fields().stream().map(field -> Branch.of(field, ColumnType.Place.ROOT)).toList();
    branches.forEach(branch -> branch.number(List.of(), fieldIds));
    columns = branches.stream().flatMap(Branch::leaves).toList();
    compression =
        options
            .oneOf("compression", "snappy", "zstd", "gzip", "lz4_raw", "none", "uncompressed")
            .orElse("snappy");
    codec =
        switch (compression) {
          case "snappy" -> CompressionCodec.SNAPPY;
          case "zstd" -> CompressionCodec.ZSTD;
          case "gzip" -> CompressionCodec.GZIP;
          case "lz4_raw" -> CompressionCodec.LZ4_RAW;
          default -> CompressionCodec.UNCOMPRESSED;
        };
  }

  @Override
  public String extension() {
    return (codec == CompressionCodec.UNCOMPRESSED ? "" : "." + compression) + ".parquet";
  }

  @Override
  public long idealChunkBytes() {
    return 64 * Sizes.MIB;
  }

  @Override
  public long overheadBytes() {
    return PAGE_WRITER_BYTES + columns.size() * 14L * Page.sizeFor(1);
  }

  @Override
  public Group newChunk(Workspace workspace) {
    return new Group(workspace, 1);
  }

  @Override
  public Optional<Columnar<Group>> newColumnarChunk(
      Workspace workspace, int mostGroups, long spareBytes) {
    int groups =
        (int) Math.min(Math.min(mostGroups, branches.size()), 1 + spareBytes / PAGE_WRITER_BYTES);
    return groups < 2 ? Optional.empty() : Optional.of(new Group(workspace, groups));
  }

  @Override
  public Container<Group> begin(OutputStream out) throws IOException {
    out.write(MAGIC.getBytes(StandardCharsets.US_ASCII));
    return new File(out);
  }

  private interface Column {
    void add(Vector values, int from, int to);
  }

  /** One driver's row group. Its columns are dealt out among groups, each with its own buffers. */
  public final class Group implements Chunk, Columnar<Group> {
    private final List<ColumnWriter> writers = new ArrayList<>();
    private final List<List<ColumnWriter>> groups = new ArrayList<>();
    private final List<Column> takers = new ArrayList<>();
    private final byte[] transfer = Bytes.newTransfer();
    private long rows;

    private Group(Workspace workspace, int groupCount) {
      List<PageWriter> pages = new ArrayList<>();
      for (int group = 0; group < groupCount; group++) {
        pages.add(new PageWriter(codec, workspace));
        groups.add(new ArrayList<>());
      }
      for (Branch branch : branches) {
        int group = takers.size() % groupCount;
        List<ColumnWriter> leaves =
            branch
                .leaves()
                .map(leaf -> new ColumnWriter(leaf, pages.get(group), workspace))
                .toList();
        writers.addAll(leaves);
        groups.get(group).addAll(leaves);
        takers.add(
            branch.leaf() == null
                ? new Shredder(branch, leaves.iterator(), workspace)::add
                : leaves.getFirst()::add);
      }
    }

    @Override
    public Group chunk() {
      return this;
    }

    @Override
    public int groups() {
      return groups.size();
    }

    @Override
    public void add(int group, Batch batch) {
      for (int column = group; column < takers.size(); column += groups.size()) {
        takers.get(column).add(batch.column(column), 0, batch.size());
      }
      if (group == 0) {
        rows += batch.size();
      }
    }

    @Override
    public void add(Batch batch, int from, int to) {
      for (int column = 0; column < takers.size(); column++) {
        takers.get(column).add(batch.column(column), from, to);
      }
      rows += to - from;
    }

    @Override
    public long bytes() {
      return writers.stream().mapToLong(ColumnWriter::bytes).sum();
    }

    @Override
    public void seal() {
      writers.forEach(ColumnWriter::seal);
    }

    @Override
    public void seal(int group) {
      groups.get(group).forEach(ColumnWriter::seal);
    }

    @Override
    public void clear() {
      writers.forEach(ColumnWriter::clear);
      rows = 0;
    }
  }

  private final class File implements Container<Group> {
    private final OutputStream out;
    private final List<RowGroup> groups = new ArrayList<>();
    private long position = MAGIC.length();

    File(OutputStream out) {
      this.out = out;
    }

    @Override
    public void append(Group group) throws IOException {
      long start = position;
      long uncompressed = 0;
      List<ColumnChunk> chunks = new ArrayList<>();
      for (ColumnWriter writer : group.writers) {
        var metadata = writer.writeTo(out, position, group.transfer);
        chunks.add(new ColumnChunk(0).setMeta_data(metadata));
        position += metadata.getTotal_compressed_size();
        uncompressed += metadata.getTotal_uncompressed_size();
      }
      groups.add(
          new RowGroup(chunks, uncompressed, group.rows)
              .setFile_offset(start)
              .setTotal_compressed_size(position - start));
      // Written now and not with the footer, so that the heap need not hold a whole file's.
      if (group.writers.stream().anyMatch(writer -> writer.index().pages() > 1)) {
        for (int column = 0; column < chunks.size(); column++) {
          position += group.writers.get(column).index().writeTo(out, position, chunks.get(column));
        }
      }
    }

    @Override
    public void finish() throws IOException {
      List<SchemaElement> schema = new ArrayList<>();
      schema.add(new SchemaElement("schema").setNum_children(branches.size()));
      branches.stream().flatMap(Branch::elements).forEach(schema::add);
      long rows = groups.stream().mapToLong(RowGroup::getNum_rows).sum();
      // Readers trust statistics only from a writer whose name and version they can parse.
      String version =
          Objects.requireNonNullElse(
              ParquetOutput.class.getPackage().getImplementationVersion(), "0.0.0");
      FileMetaData footer =
          new FileMetaData(1, schema, rows, groups)
              .setCreated_by("weir version " + version)
              .setColumn_orders(
                  Collections.nCopies(
                      columns.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
      SparkSchema.note(types).ifPresent(footer::addToKey_value_metadata);
      DataOutputStream tail = new DataOutputStream(new BufferedOutputStream(out));
      Util.writeFileMetaData(footer, tail);
      tail.writeInt(Integer.reverseBytes(tail.size()));
      tail.writeBytes(MAGIC);
      tail.flush();
    }
  }
}
