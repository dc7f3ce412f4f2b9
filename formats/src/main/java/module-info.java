import org.jspecify.annotations.NullMarked;

/** Reads and writes CSV, JSON Lines and Parquet. */
@NullMarked
module dev.weir.formats {
  requires transitive dev.weir.expressions;
  requires aircompressor.v3;
  requires com.fasterxml.jackson.core;
  requires de.siegmar.fastcsv;
  // The Brotli decoder, whose jar has no better name.
  requires dec;
  requires parquet.format.structures;
  // The codecs and Thrift are automatic modules, and so cannot ask for these themselves.
  requires jdk.unsupported;
  requires org.slf4j;

  exports dev.weir.formats;
  exports dev.weir.formats.csv;
  exports dev.weir.formats.json;
  exports dev.weir.formats.output;
  exports dev.weir.formats.parquet;
  exports dev.weir.formats.parquet.writing;
  exports dev.weir.formats.spi;
  exports dev.weir.formats.text;
}
