package dev.weir.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.weir.core.Sizes;
import dev.weir.errors.ErrorCode;
import dev.weir.errors.WeirException;
import dev.weir.formats.encoding.OutputFormat;
import dev.weir.memory.Buffer;
import dev.weir.memory.Page;
import dev.weir.memory.Raw;
import dev.weir.types.DataType;
import dev.weir.types.StructType;
import dev.weir.vectors.Workspace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowBlock;
import org.apache.arrow.vector.ipc.message.ArrowFooter;
import org.apache.arrow.vector.ipc.message.IpcOption;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;

/** The IPC file format, not compressed, in which each chunk is a record batch. */
final class IpcOutput implements OutputFormat<BatchBuilder<Region>> {
  private static final int TRANSFER_BYTES = 256 * 1024;

  private final StructType columns;
  private final Schema schema;

  IpcOutput(StructType columns) {
    if (columns.size() == 0) {
      throw new WeirException(ErrorCode.INVALID_QUERY, "There is no column to put in a file.");
    }
    this.columns = columns;
    schema = ArrowTypes.schema(columns);
  }

  @Override
  public String extension() {
    return ".arrow";
  }

  /** A reader holds a batch whole. */
  @Override
  public long idealChunkBytes() {
    return 4 * Sizes.MIB;
  }

  @Override
  public long overheadBytes() {
    return 3 * parts(columns) * Page.sizeFor(1);
  }

  private static long parts(DataType type) {
    return 1 + type.memberTypes().stream().mapToLong(IpcOutput::parts).sum();
  }

  @Override
  public BatchBuilder<Region> newChunk(Workspace workspace) {
    return new BatchBuilder<>(columns, () -> new Paged(workspace.buffer()));
  }

  private static final class Paged extends Region {
    private final Buffer buffer;

    Paged(Buffer buffer) {
      this.buffer = buffer;
    }

    @Override
    Span grow(long bytes, long kept) {
      return new Span(buffer.grow(bytes, kept), buffer.capacity());
    }
  }

  @Override
  public Container<BatchBuilder<Region>> begin(OutputStream out) throws IOException {
    return new File(out);
  }

  private static long padded(long bytes) {
    return bytes + 7 & -8;
  }

  /** Returns the header of a batch, whose buffers follow it in order. */
  private static java.nio.ByteBuffer header(BatchBuilder<Region> batch, long bodyBytes) {
    // Flatbuffers are written from their end.
    FlatBufferBuilder out = new FlatBufferBuilder();
    RecordBatch.startNodesVector(out, batch.nodes.size());
    batch
        .nodes
        .reversed()
        .forEach(node -> FieldNode.createFieldNode(out, node.getLength(), node.getNullCount()));
    int nodes = out.endVector();
    RecordBatch.startBuffersVector(out, batch.buffers.size());
    long start = bodyBytes;
    for (Region buffer : batch.buffers.reversed()) {
      start -= padded(buffer.size());
      org.apache.arrow.flatbuf.Buffer.createBuffer(out, start, buffer.size());
    }
    int buffers = out.endVector();
    int header = RecordBatch.createRecordBatch(out, batch.rows(), nodes, buffers, 0, 0);
    return MessageSerializer.serializeMessage(
        out, MessageHeader.RecordBatch, header, bodyBytes, IpcOption.DEFAULT);
  }

  private final class File implements Container<BatchBuilder<Region>> {
    private final OutputStream out;
    private final WriteChannel metadata;
    private final List<ArrowBlock> blocks = new ArrayList<>();

    /** The bytes that went past {@link #metadata}, which counts only its own. */
    private long bodies;

    File(OutputStream out) throws IOException {
      this.out = out;
      metadata = new WriteChannel(Channels.newChannel(out));
      metadata.write(IpcFile.MAGIC);
      metadata.align();
      MessageSerializer.serialize(metadata, schema);
    }

    @Override
    public void append(BatchBuilder<Region> batch) throws IOException {
      long bodyBytes = batch.buffers.stream().mapToLong(buffer -> padded(buffer.size())).sum();
      long start = metadata.getCurrentPosition() + bodies;
      java.nio.ByteBuffer header = header(batch, bodyBytes);
      blocks.add(
          new ArrowBlock(
              start,
              MessageSerializer.writeMessageBuffer(metadata, header.remaining(), header),
              bodyBytes));
      byte[] transfer = new byte[(int) Math.min(TRANSFER_BYTES, bodyBytes)];
      for (Region buffer : batch.buffers) {
        buffer.padTo(padded(buffer.size()), 0);
        for (long done = 0; done < buffer.size(); done += transfer.length) {
          int size = (int) Math.min(transfer.length, buffer.size() - done);
          Raw.copyToArray(buffer.address() + done, transfer, 0, size);
          out.write(transfer, 0, size);
        }
      }
      bodies += bodyBytes;
    }

    @Override
    public void finish() throws IOException {
      metadata.writeIntLittleEndian(IpcFile.CONTINUATION);
      metadata.writeIntLittleEndian(0);
      metadata.writeIntLittleEndian(
          (int) metadata.write(new ArrowFooter(schema, List.of(), blocks), false));
      metadata.write(IpcFile.MAGIC);
    }
  }
}
