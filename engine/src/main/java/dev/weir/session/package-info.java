/**
 * What lies behind the public API: a session's settings, views, caches, files and running queries.
 */
package dev.weir.session;
