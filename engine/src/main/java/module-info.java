import org.jspecify.annotations.NullMarked;

/** The public API: engines, sessions and DataFrames. */
@NullMarked
module dev.weir {
  requires transitive dev.weir.core;
  requires transitive dev.weir.profile;
  requires dev.weir.formats;
  requires dev.weir.runtime;
  requires dev.weir.shuffle;
  requires org.agrona;
  requires transitive java.sql;

  exports dev.weir;
  exports dev.weir.function;
  exports dev.weir.integration to
      dev.weir.arrow;

  uses dev.weir.formats.spi.FormatProvider;

  provides java.sql.Driver with
      dev.weir.jdbc.WeirDriver;
}
