import org.jspecify.annotations.NullMarked;

/** Profiles of queries: their model, JSON, diagnosis and reports. */
@NullMarked
module dev.weir.profile {
  requires transitive dev.weir.core;
  requires com.fasterxml.jackson.core;

  exports dev.weir.profile;
  exports dev.weir.profile.compare;
  exports dev.weir.profile.diagnosis;
  exports dev.weir.profile.html;
  exports dev.weir.profile.json;
  exports dev.weir.profile.text;
}
