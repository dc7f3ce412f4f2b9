package dev.weir.formats.parquet.pages;

import dev.weir.errors.WeirException;
import dev.weir.formats.OpenFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** Reads Parquet's metadata, with no list or string allowed to claim more room than it can have. */
public final class Thrift {
  private Thrift() {}

  /** Fills a structure from at most {@code limit} bytes of a file, and returns how many it took. */
  public static int read(TBase<?, ?> into, OpenFile file, long position, int limit, int expected) {
    InputStream bytes = new BufferedInputStream(file.stream(position, position + limit), expected);
    try {
      into.read(new TCompactProtocol(new TIOStreamTransport(bytes), limit, limit));
      return limit - bytes.available();
    } catch (WeirException e) {
      throw e;
    } catch (TException | IOException | RuntimeException | StackOverflowError _) {
      throw Damage.of("the metadata at byte " + position + " does not parse");
    }
  }
}
