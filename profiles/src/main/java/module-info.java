import org.jspecify.annotations.NullMarked;

/** Profiles of queries: their model, JSON, diagnosis and reports. */
@NullMarked
module dev.weir.profile {
  requires transitive dev.weir.core;
  requires com.fasterxml.jackson.core;

  exports dev.weir.profile;
  exports dev.weir.profile.diagnosis to
      dev.weir;
  exports dev.weir.profile.html to
      dev.weir;
  exports dev.weir.profile.json to
      dev.weir,
      dev.weir.runtime;
  exports dev.weir.profile.text to
      dev.weir,
      dev.weir.runtime;
}
