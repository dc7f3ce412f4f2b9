/** Profiles as JSON, and the event log that holds one on each line. */
package dev.weir.profile.json;
