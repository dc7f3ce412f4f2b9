import org.jspecify.annotations.NullMarked;

/** Reads and writes CSV, JSON Lines and Parquet. */
@NullMarked
module dev.weir.formats {
  requires transitive dev.weir.tables;
  requires aircompressor.v3;
  requires de.siegmar.fastcsv;
  // The Brotli decoder, whose jar has no better name.
  requires dec;
  requires parquet.format.structures;
  // The codecs and Thrift are automatic modules, and so cannot ask for these themselves.
  requires jdk.unsupported;
  requires org.slf4j;

  exports dev.weir.formats to
      dev.weir,
      dev.weir.arrow,
      dev.weir.delta;
  exports dev.weir.formats.csv to
      dev.weir;
  exports dev.weir.formats.encoding to
      dev.weir,
      dev.weir.arrow,
      dev.weir.delta;
  exports dev.weir.formats.files to
      dev.weir,
      dev.weir.arrow,
      dev.weir.delta;
  exports dev.weir.formats.json to
      dev.weir;
  exports dev.weir.formats.objects to
      dev.weir,
      dev.weir.delta,
      dev.weir.s3;
  exports dev.weir.formats.output to
      dev.weir,
      dev.weir.arrow,
      dev.weir.delta;
  exports dev.weir.formats.parquet to
      dev.weir,
      dev.weir.delta;
  exports dev.weir.formats.parquet.writing to
      dev.weir,
      dev.weir.delta;
  exports dev.weir.formats.spi to
      dev.weir,
      dev.weir.arrow,
      dev.weir.delta;
  exports dev.weir.formats.text to
      dev.weir;

  uses dev.weir.formats.objects.ObjectStore.Provider;

  provides dev.weir.expressions.function.FunctionFamily with
      dev.weir.formats.functions.JsonFunctions,
      dev.weir.formats.functions.CsvFunctions;
}
