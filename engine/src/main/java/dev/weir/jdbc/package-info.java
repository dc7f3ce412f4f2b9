/**
 * The JDBC driver. A connection is a session; only {@link dev.weir.jdbc.WeirDriver} has a name to
 * know.
 */
package dev.weir.jdbc;
