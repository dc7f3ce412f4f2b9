/**
 * Runs plans. The {@link dev.weir.runtime.Engine} admits a query; the caller's thread cuts its plan
 * into stages, one after another, choosing each from the sizes measured so far; and the workers run
 * each stage's lanes in short turns.
 */
package dev.weir.runtime;
