/** Snapshots of tables in memory, as files that outlive the engine. */
package dev.weir.session.snapshots;
