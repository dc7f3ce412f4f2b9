package dev.weir.spark;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import org.apache.spark.serializer.DeserializationStream;
import org.apache.spark.serializer.SerializationStream;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.unsafe.Platform;
import scala.reflect.ClassTag;

/**
 * Writes each frame to a shuffle as its length and its bytes. The key only chooses the partition,
 * and is left out. Spark expects the streams' IOExceptions as they are, though Scala declares none.
 */
final class FrameSerializer extends Serializer implements Serializable {
  private static final long serialVersionUID = 1;

  /** Lets Spark sort and merge records without reading them. */
  @Override
  public boolean supportsRelocationOfSerializedObjects() {
    return true;
  }

  @Override
  public SerializerInstance newInstance() {
    return new Instance();
  }

  private interface Io {
    void run() throws IOException;
  }

  private static void undeclared(Io work) {
    try {
      work.run();
    } catch (IOException e) {
      Platform.throwException(e);
    }
  }

  private static UnsupportedOperationException onlyStreams() {
    return new UnsupportedOperationException("Frames are written only to a shuffle's streams.");
  }

  private static final class Instance extends SerializerInstance {
    @Override
    public SerializationStream serializeStream(OutputStream out) {
      return new Writer(new DataOutputStream(out));
    }

    @Override
    public DeserializationStream deserializeStream(InputStream in) {
      return new Reader(new DataInputStream(in));
    }

    @Override
    public <T> ByteBuffer serialize(T value, ClassTag<T> tag) {
      throw onlyStreams();
    }

    @Override
    public <T> T deserialize(ByteBuffer bytes, ClassTag<T> tag) {
      throw onlyStreams();
    }

    @Override
    public <T> T deserialize(ByteBuffer bytes, ClassLoader loader, ClassTag<T> tag) {
      throw onlyStreams();
    }
  }

  private static final class Writer extends SerializationStream {
    private final DataOutputStream out;

    Writer(DataOutputStream out) {
      this.out = out;
    }

    @Override
    public <T> SerializationStream writeKey(T key, ClassTag<T> tag) {
      return this;
    }

    @Override
    public <T> SerializationStream writeObject(T value, ClassTag<T> tag) {
      byte[] frame = (byte[]) value;
      undeclared(() -> {
        out.writeInt(frame.length);
        out.write(frame);
      });
      return this;
    }

    @Override
    public void flush() {
      undeclared(out::flush);
    }

    @Override
    public void close() {
      undeclared(out::close);
    }
  }

  @SuppressWarnings("unchecked") // Its shuffles have only Integers for keys and arrays for values.
  private static final class Reader extends DeserializationStream {
    private final DataInputStream in;
    private byte[] frame = {};

    Reader(DataInputStream in) {
      this.in = in;
    }

    /** Spark takes an EOFException for the end, so a frame that is cut short must not raise one. */
    @Override
    public <T> T readKey(ClassTag<T> tag) {
      undeclared(() -> {
        frame = new byte[in.readInt()];
        if (in.readNBytes(frame, 0, frame.length) < frame.length) {
          throw new IOException("A shuffle block ends within a frame.");
        }
      });
      return (T) Integer.valueOf(0);
    }

    @Override
    public <T> T readObject(ClassTag<T> tag) {
      return (T) frame;
    }

    @Override
    public void close() {
      undeclared(in::close);
    }
  }
}
