/** Finds in a profile what made a query slow, and says what to do about it. */
package dev.weir.profile.diagnosis;
