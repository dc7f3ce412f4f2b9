package dev.weir.formats.parquet;

import static java.util.Objects.requireNonNull;

import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.files.InputFile;
import dev.weir.formats.files.OpenFile;
import dev.weir.formats.parquet.pages.ColumnFormat;
import dev.weir.formats.parquet.pages.PageContext;
import dev.weir.tables.ColumnStatistics;
import dev.weir.types.DataType;
import dev.weir.types.DecimalType;
import dev.weir.vectors.Storage;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** What the footers say of a column, for the planner's estimates. */
final class ColumnSummary {
  /** Measuring strings reads a page's header, so it is done for a few chunks and then seldom. */
  private static final int MEASURED_CHUNKS = 8;

  private static final int GUESSED_LENGTH = 16;

  private double least = Double.POSITIVE_INFINITY;
  private double greatest = Double.NEGATIVE_INFINITY;
  private double chunkRanges;
  private long chunks;
  private long rows;

  /** The rows of the chunks that count their nulls. */
  private long countedRows;

  private long nulls;
  private double measuredRows;
  private double measuredBytes;

  /** The most values in a chunk, while all the chunks seem to draw from the same ones; else 0. */
  private long distinct;

  private @Nullable Statistics first;

  /** A file that is opened only if its strings are to be measured. */
  static final class Source implements Supplier<OpenFile>, AutoCloseable {
    private final InputFile input;
    private @Nullable OpenFile file;

    Source(InputFile input) {
      this.input = input;
    }

    @Override
    public OpenFile get() {
      if (file == null) {
        file = new OpenFile(input);
      }
      return file;
    }

    @Override
    public void close() {
      if (file != null) {
        file.close();
      }
    }
  }

  void add(Supplier<OpenFile> file, Node node, RowGroup group) {
    if (node.leaf() != null) {
      add(file, node.leaf(), group);
      return;
    }
    rows += group.getNum_rows();
    measuredRows += (double) group.getNum_rows();
    for (Node leaf : node.leaves().toList()) {
      ColumnMetaData chunk = requireNonNull(leaf.leaf()).chunk(group);
      measuredBytes +=
          Math.max(
              (double) chunk.getTotal_uncompressed_size(),
              (1.0 + Storage.of(leaf.type()).width()) * (double) chunk.getNum_values());
    }
  }

  private void add(Supplier<OpenFile> file, Footer.Column column, RowGroup group) {
    ColumnMetaData chunk = column.chunk(group);
    ColumnFormat format = column.format();
    chunks++;
    rows += group.getNum_rows();
    if (Storage.of(format.type()) == Storage.VIEW
        && (chunks <= MEASURED_CHUNKS || Long.bitCount(chunks) == 1)) {
      measuredRows += (double) group.getNum_rows();
      measuredBytes += (double) group.getNum_rows() * length(file.get(), chunk, format);
    }
    Statistics statistics = Objects.requireNonNullElseGet(chunk.getStatistics(), Statistics::new);
    if (statistics.isSetNull_count() || !format.optional()) {
      countedRows += group.getNum_rows();
      nulls += Math.clamp(statistics.getNull_count(), 0, group.getNum_rows());
    }
    first = first == null ? statistics : first;
    boolean alike =
        chunks == 1
            || (distinct > 0
                && statistics.getDistinct_count() < group.getNum_rows() / 4
                && Objects.equals(statistics.min_value, first.min_value)
                && Objects.equals(statistics.max_value, first.max_value));
    distinct = alike ? Math.max(distinct, statistics.getDistinct_count()) : 0;
    if (format.type().kind().isNumeric() || format.type().kind() == DataType.Kind.DATE) {
      double low = include(statistics.bufferForMin_value(), format);
      chunkRanges += include(statistics.bufferForMax_value(), format) - low;
    }
  }

  private static double length(OpenFile file, ColumnMetaData chunk, ColumnFormat format) {
    if (file.file().isObject() && format.physical() == Type.BYTE_ARRAY) {
      // A request for each column of each file would cost more than a better guess saves.
      return Math.max(
          GUESSED_LENGTH,
          (double) chunk.getTotal_uncompressed_size()
              / (double) Math.max(1, chunk.getNum_values()));
    }
    try {
      return format.physical() == Type.BYTE_ARRAY
          ? PageContext.averageLength(file, chunk)
          : format.physicalWidth();
    } catch (WeirException e) {
      if (e.code() != ErrorCode.MALFORMED_FILE) {
        throw e;
      }
      // The error is left to the queries that read this column.
      return 0;
    }
  }

  /** Returns the bound as a number, or NaN. */
  private double include(@Nullable ByteBuffer bound, ColumnFormat format) {
    if (bound == null || bound.remaining() != format.physicalWidth()) {
      return Double.NaN;
    }
    bound.order(ByteOrder.LITTLE_ENDIAN);
    double stored =
        switch (format.physical()) {
          case INT32 -> bound.getInt();
          case INT64 -> (double) bound.getLong();
          case FLOAT -> bound.getFloat();
          case DOUBLE -> bound.getDouble();
          case FIXED_LEN_BYTE_ARRAY ->
              format.type() instanceof DecimalType ? bigEndian(bound) : Double.NaN;
          default -> Double.NaN;
        };
    double value =
        format.type() instanceof DecimalType decimal
            ? stored / Math.pow(10, decimal.scale())
            : stored;
    if (Double.isFinite(value)) {
      least = Math.min(least, value);
      greatest = Math.max(greatest, value);
    }
    return value;
  }

  private static double bigEndian(ByteBuffer bound) {
    byte[] bytes = new byte[bound.remaining()];
    bound.get(bytes);
    return new BigInteger(bytes).doubleValue();
  }

  /** Takes the rows of the table, in which those of files that lack the column are null. */
  ColumnStatistics statistics(long tableRows) {
    boolean bounded = least <= greatest;
    return new ColumnStatistics(
            distinct > 0 ? OptionalLong.of(Math.min(distinct, rows)) : OptionalLong.empty(),
            countedRows == rows ? OptionalLong.of(nulls + tableRows - rows) : OptionalLong.empty(),
            bounded ? OptionalDouble.of(least) : OptionalDouble.empty(),
            bounded ? OptionalDouble.of(greatest) : OptionalDouble.empty(),
            measuredRows > 0
                ? OptionalDouble.of(measuredBytes / measuredRows)
                : OptionalDouble.empty())
        .seenInRuns(chunks, bounded ? chunkRanges / (greatest - least) : Double.NaN);
  }
}
