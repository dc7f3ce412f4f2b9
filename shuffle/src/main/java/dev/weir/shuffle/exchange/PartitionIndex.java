package dev.weir.shuffle.exchange;

import dev.weir.core.Settings;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * What a data file holds. It is written last, beside the data, so a file without one is unfinished.
 * Each frame is rows of one partition, as {@link dev.weir.shuffle.RowPacker} writes them.
 *
 * <pre>
 * index   "WEIRIDX" | version (1) | schema (UTF-8, after its length) | partitions (4)
 *         | key count (4) | each key's column (4) | frame count (4) | frames | CRC32C of all that (4)
 * frame   partition (4) | rows (4) | position (8) | decoded bytes (4)
 * </pre>
 *
 * Numbers are big-endian.
 *
 * @param schema the columns, as SQL declares them
 */
public record PartitionIndex(
    Path data, String schema, int partitions, List<Integer> keys, List<Frame> frames) {
  /** The most rows in a frame. */
  static final int FRAME_ROWS = 8192;

  private static final byte[] MAGIC = "WEIRIDX".getBytes(StandardCharsets.US_ASCII);
  private static final byte VERSION = 1;

  public record Frame(int partition, int rows, long position, int length) {}

  public static Path beside(Path data) {
    return data.resolveSibling(data.getFileName() + ".index");
  }

  void write() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(bytes);
    out.write(MAGIC);
    out.write(VERSION);
    byte[] columns = schema.getBytes(StandardCharsets.UTF_8);
    out.writeInt(columns.length);
    out.write(columns);
    out.writeInt(partitions);
    out.writeInt(keys.size());
    for (int key : keys) {
      out.writeInt(key);
    }
    out.writeInt(frames.size());
    for (Frame frame : frames) {
      out.writeInt(frame.partition());
      out.writeInt(frame.rows());
      out.writeLong(frame.position());
      out.writeInt(frame.length());
    }
    out.writeInt(checksum(bytes.toByteArray(), bytes.size()));
    Path draft = data.resolveSibling(data.getFileName() + ".index.part");
    Files.move(
        Files.write(draft, bytes.toByteArray()), beside(data), StandardCopyOption.ATOMIC_MOVE);
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, 0, length);
    return (int) crc.getValue();
  }

  /** Reads the index of a data file. */
  public static PartitionIndex of(Path data) {
    Path path = beside(data);
    try {
      byte[] bytes = Files.readAllBytes(path);
      if (bytes.length <= MAGIC.length + 4
          || !Arrays.equals(bytes, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
        throw damaged(path, "it is not the index of a shuffle file");
      }
      if (bytes[MAGIC.length] != VERSION) {
        throw new WeirException(
            ErrorCode.UNSUPPORTED,
            "%s is of shuffle format %d, and this Weir reads only format %d. Write it again with this version."
                .formatted(path, bytes[MAGIC.length], VERSION));
      }
      if (checksum(bytes, bytes.length - 4) != ByteBuffer.wrap(bytes).getInt(bytes.length - 4)) {
        throw damaged(path, "it fails its checksum");
      }
      return parse(data, ByteBuffer.wrap(bytes).position(MAGIC.length + 1));
    } catch (NoSuchFileException e) {
      throw new WeirException(
          ErrorCode.FILE_NOT_FOUND,
          "There is no file %s. A shuffle file has one once it is committed.".formatted(path),
          e);
    } catch (IOException e) {
      throw new WeirException(ErrorCode.IO_FAILED, "Cannot read %s: %s".formatted(path, e), e);
    } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
      throw damaged(path, "a number in it is out of range");
    }
  }

  private static PartitionIndex parse(Path data, ByteBuffer in) {
    byte[] schema = new byte[Objects.checkIndex(in.getInt(), in.remaining())];
    in.get(schema);
    int partitions = 1 + Objects.checkIndex(in.getInt() - 1, Settings.MAX_PARTITIONS);
    List<Integer> keys =
        IntStream.range(0, in.getInt())
            .mapToObj(_ -> in.getInt())
            .collect(Collectors.toCollection(ArrayList::new));
    List<Frame> frames = new ArrayList<>();
    for (int left = in.getInt(); left > 0; left--) {
      frames.add(
          new Frame(
              Objects.checkIndex(in.getInt(), partitions),
              1 + Objects.checkIndex(in.getInt() - 1, FRAME_ROWS),
              in.getLong(),
              1 + Objects.checkIndex(in.getInt() - 1, Integer.MAX_VALUE)));
    }
    return new PartitionIndex(
        data, new String(schema, StandardCharsets.UTF_8), partitions, keys, frames);
  }

  public static WeirException damaged(Path path, String reason) {
    return new WeirException(
        ErrorCode.SHUFFLE_CORRUPT, "The shuffle file %s is damaged: %s.".formatted(path, reason));
  }
}
