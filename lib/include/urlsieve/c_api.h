/* urlsieve for C, and for any language that can call C. See docs/library.md.
 *
 * - A function that can fail returns an error, or NULL for success.
 * - What a function creates is the caller's, to be given to the matching
 *   *_free(), which accepts NULL. After an error the new handle is NULL.
 * - Arguments are copied or used up before the call returns. Options may be
 *   NULL, and zeroed options are the defaults.
 * - Later versions put new members in the place of `reserved`, so no struct
 *   changes its size. Leave it zero; options that this version does not know
 *   are an error.
 * - Screeners and databases may be shared among threads. Any other handle is
 *   for one thread at a time.
 */
#ifndef URLSIEVE_C_API_H_
#define URLSIEVE_C_API_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "urlsieve/export.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct urlsieve_error urlsieve_error;
typedef struct urlsieve_database urlsieve_database;
typedef struct urlsieve_screener urlsieve_screener;
typedef struct urlsieve_results urlsieve_results;
typedef struct urlsieve_scanner urlsieve_scanner;
typedef struct urlsieve_unpacking_scanner urlsieve_unpacking_scanner;
typedef struct urlsieve_compiler urlsieve_compiler;

/* Of the library that is running, such as "0.1.0". */
URLSIEVE_EXPORT const char* urlsieve_version(void);

/* Errors. */

typedef enum urlsieve_code {
  URLSIEVE_OK,
  URLSIEVE_BAD_INPUT,   /* An argument, a feed or a file of the wrong kind. */
  URLSIEVE_NOT_FOUND,   /* No such file. */
  URLSIEVE_DENIED,      /* No permission. */
  URLSIEVE_DAMAGED,     /* A truncated or corrupted file. */
  URLSIEVE_REFUSED,     /* By a guard, or a call that does not apply now. */
  URLSIEVE_EXHAUSTED,   /* Out of memory or space, or past a limit. */
  URLSIEVE_UNAVAILABLE, /* A server or a device did not answer. */
  URLSIEVE_FAILED       /* Anything else. */
} urlsieve_code;

/* For NULL, these give URLSIEVE_OK and "". The message is the error's own. */
URLSIEVE_EXPORT urlsieve_code urlsieve_error_code(const urlsieve_error* error);
URLSIEVE_EXPORT const char* urlsieve_error_message(const urlsieve_error* error);
URLSIEVE_EXPORT void urlsieve_error_free(urlsieve_error* error);

/* Sets `canonical` to the form in which a URL is looked up. */
URLSIEVE_EXPORT urlsieve_error* urlsieve_canonicalize(const char* url,
                                                      size_t size,
                                                      char** canonical);
URLSIEVE_EXPORT void urlsieve_string_free(char* string);

/* One feed's statement about one rule. In what the library gives, strings are
 * "" where they do not apply, and never NULL. */
typedef struct urlsieve_listing {
  const char* rule;
  const char* feed;
  const char* action; /* "block", "log", "allow", "protect" or "exception". */
  const char* threat;
  const char* reference;
  int64_t first_seen, expires; /* Seconds since 1970, or 0. */
  bool stands;                 /* It is neither overridden nor held back. */
  uint64_t reserved[4];
} urlsieve_listing;

/* Databases. One may be freed while a screener still uses it. */

URLSIEVE_EXPORT urlsieve_error* urlsieve_database_open(
    const char* path, urlsieve_database** database);
URLSIEVE_EXPORT void urlsieve_database_free(urlsieve_database* database);

/* A small database, such as for overrides, that needs no compiler. Only `rule`
 * must be set, and the default action is "block". */
URLSIEVE_EXPORT urlsieve_error* urlsieve_database_from_listings(
    const urlsieve_listing* listings, size_t count,
    urlsieve_database** database);

/* Visits every listing, in no useful order. It lasts until `visit` returns. */
URLSIEVE_EXPORT urlsieve_error* urlsieve_database_for_each_listing(
    const urlsieve_database* database,
    void (*visit)(const urlsieve_listing* listing, void* context),
    void* context);

/* Screeners. */

typedef struct urlsieve_screener_options {
  bool filter_only; /* What the filter passes is URLSIEVE_MAYBE. */
  bool preload;     /* Hold the exact rules in memory too. */
  /* Above zero, starts a thread that reloads this often. It lends its errors
   * to `on_reload_error`, unless that is NULL. */
  uint32_t reload_interval_ms;
  void (*on_reload_error)(const urlsieve_error* error, void* context);
  void* context;
  /* A first load that fails is no error, but no URL is clean until one works.
   */
  bool keep_trying;
  /* Link wrappers of your own, such as "gateway.example/click?u={url}". */
  const char* const* wrappers;
  size_t wrapper_count;
  uint64_t reserved[6];
} urlsieve_screener_options;

URLSIEVE_EXPORT urlsieve_error* urlsieve_screener_open(
    const char* path, const urlsieve_screener_options* options,
    urlsieve_screener** screener);

/* With a reload interval it follows the database's file, and fails if there is
 * none. */
URLSIEVE_EXPORT urlsieve_error* urlsieve_screener_new(
    const urlsieve_database* database, const urlsieve_screener_options* options,
    urlsieve_screener** screener);

/* As urlsieve/remote.h describes them. Zero stands for the default. */
typedef struct urlsieve_remote_options {
  const char* ca_file;
  const char* const* headers;
  size_t header_count;
  uint32_t timeout_ms, download_timeout_ms, poll_interval_ms;
  uint64_t cache_bytes, max_download_bytes;
  const char* const* public_key_files;
  size_t public_key_count;
  const char* cache_dir;
  bool no_follow; /* Start no thread that polls. */
  uint64_t reserved[8];
} urlsieve_remote_options;

/* A database at an HTTP(S) URL. Link urlsieve-remote for this. */
URLSIEVE_EXPORT urlsieve_error* urlsieve_screener_open_remote(
    const char* url, const urlsieve_remote_options* remote,
    const urlsieve_screener_options* options, urlsieve_screener** screener);

/* No other call may be using it, and no scanner. */
URLSIEVE_EXPORT void urlsieve_screener_free(urlsieve_screener* screener);

/* Takes up the database again if it has changed. No check waits for this, and
 * after an error the old database stays in use. `changed` may be NULL. */
URLSIEVE_EXPORT urlsieve_error* urlsieve_screener_reload(
    urlsieve_screener* screener, bool* changed);

/* As urlsieve/screener.h describes it. */
typedef struct urlsieve_source_status {
  const char* name;
  int64_t made_at, valid_until, checked_at;
  bool is_stale;
  const char* error; /* Of the last load or poll, or "". */
  uint64_t reloads, failures;
  uint64_t reserved[8];
} urlsieve_source_status;

/* Visits the status of each source. It lasts until `visit` returns. */
URLSIEVE_EXPORT urlsieve_error* urlsieve_screener_for_each_source(
    const urlsieve_screener* screener,
    void (*visit)(const urlsieve_source_status* status, void* context),
    void* context);

/* Whether every source has given rules that can be relied on. */
URLSIEVE_EXPORT bool urlsieve_screener_is_ready(
    const urlsieve_screener* screener);

/* Takes up another database, which lasts until a reload finds a change. */
URLSIEVE_EXPORT urlsieve_error* urlsieve_screener_set_database(
    urlsieve_screener* screener, const urlsieve_database* database);

/* Lays further rules over the database, in place of earlier ones.
 * NULL removes them. */
URLSIEVE_EXPORT urlsieve_error* urlsieve_screener_set_overrides(
    urlsieve_screener* screener, const urlsieve_database* overrides);

/* Totals over all threads and reloads, as urlsieve/result.h describes them. */
typedef struct urlsieve_counters {
  uint64_t urls, blocked, allowed, clean, maybe, invalid;
  uint64_t accesses_avoided, false_positives;
  uint64_t disk_accesses, server_accesses, cache_hits;
  uint64_t flagged;
  uint64_t reserved[8];
} urlsieve_counters;

URLSIEVE_EXPORT urlsieve_error* urlsieve_screener_counters(
    const urlsieve_screener* screener, urlsieve_counters* counters);

/* Checks. They cannot fail: whatever goes wrong gives URLSIEVE_MAYBE. */

typedef enum urlsieve_verdict {
  URLSIEVE_CLEAN,   /* Nothing lists it. */
  URLSIEVE_ALLOWED, /* Each listing is overridden or held back. */
  URLSIEVE_INVALID, /* Not a web URL, or over the length limit. */
  URLSIEVE_MAYBE,   /* It could not be settled. */
  URLSIEVE_BLOCKED, /* A listing that blocks stands. */
  URLSIEVE_FLAGGED  /* Only listings that log stand. */
} urlsieve_verdict;

/* "clean", "allowed", "invalid", "maybe", "blocked" or "flagged"; else "". */
URLSIEVE_EXPORT const char* urlsieve_verdict_name(urlsieve_verdict verdict);

/* Any bytes. They need no terminating zero. */
typedef struct urlsieve_text {
  const char* data;
  size_t size;
} urlsieve_text;

/* `results` gets the details in place of what it held, or is NULL. */
URLSIEVE_EXPORT urlsieve_verdict
urlsieve_check(const urlsieve_screener* screener, const char* url, size_t size,
               urlsieve_results* results);

/* For event loops. The same if that needs no disk and no server. Otherwise it
 * returns false, and sets `verdict` to URLSIEVE_MAYBE. */
URLSIEVE_EXPORT bool urlsieve_try_check(const urlsieve_screener* screener,
                                        const char* url, size_t size,
                                        urlsieve_verdict* verdict,
                                        urlsieve_results* results);

/* urlsieve_check for `count` URLs and as many `verdicts`. It is faster, above
 * all when the same `results` is used again and again. */
URLSIEVE_EXPORT void urlsieve_check_batch(const urlsieve_screener* screener,
                                          const urlsieve_text* urls,
                                          size_t count,
                                          urlsieve_verdict* verdicts,
                                          urlsieve_results* results);

typedef struct urlsieve_result {
  urlsieve_verdict verdict;
  const char* rule;         /* That blocks or allows the URL. */
  const char* const* feeds; /* That list the rule. */
  size_t feed_count;
  const char* cause;  /* Of URLSIEVE_MAYBE or URLSIEVE_INVALID. */
  const char* reason; /* Why the rule is held back, for URLSIEVE_ALLOWED. */
  const urlsieve_listing* listings; /* Those that stand come first. */
  size_t listing_count;
  uint64_t reserved[4];
} urlsieve_result;

URLSIEVE_EXPORT urlsieve_error* urlsieve_results_new(
    urlsieve_results** results);
URLSIEVE_EXPORT void urlsieve_results_free(urlsieve_results* results);

/* The details for one URL of the last check, counted from 0. They outlive
 * reloads and the screener, and last until `results` is next given to a check.
 * Never NULL: what `results` does not hold is a URLSIEVE_MAYBE. */
URLSIEVE_EXPORT const urlsieve_result* urlsieve_results_get(
    urlsieve_results* results, size_t index);

/* Scanners find the URLs in any bytes, and screen them. */

typedef struct urlsieve_finding {
  urlsieve_text url;
  uint64_t offset;      /* Of the URL's first byte in the input. */
  const char* encoding; /* Such as "plain" or "base64+utf-16le". */
  const urlsieve_result* result;
  /* From an unpacking scanner, the way to the part that holds the URL, such as
   * "a.zip > note.txt". The offset is then within that part. */
  urlsieve_text part;
  uint64_t reserved[2];
} urlsieve_finding;

/* The finding lasts until this returns. False skips the rest of the input. */
typedef bool (*urlsieve_callback)(const urlsieve_finding* finding,
                                  void* context);

typedef struct urlsieve_scan_summary {
  uint64_t urls; /* Found and screened, clean ones included. */
  bool stopped;  /* By the callback. */
  /* The first compressed format that was not looked into, such as "zip", or "".
   * It lasts as long as the library. */
  const char* packed_format;
  uint64_t reserved[4];
} urlsieve_scan_summary;

/* `screener` must outlive the scanner. The callback gets clean URLs only with
 * `report_clean`. */
URLSIEVE_EXPORT urlsieve_error* urlsieve_scanner_new(
    const urlsieve_screener* screener, bool report_clean,
    urlsieve_callback callback, void* context, urlsieve_scanner** scanner);
URLSIEVE_EXPORT void urlsieve_scanner_free(urlsieve_scanner* scanner);

/* Takes an input's next bytes. Their findings may come from a later call. */
URLSIEVE_EXPORT urlsieve_error* urlsieve_scanner_feed(urlsieve_scanner* scanner,
                                                      const void* bytes,
                                                      size_t size);

/* Reports all that is left, and is ready for another input. `summary` may be
 * NULL. It fails if some of the input could not be scanned. */
URLSIEVE_EXPORT urlsieve_error* urlsieve_scanner_finish(
    urlsieve_scanner* scanner, urlsieve_scan_summary* summary);

/* Unpacking scanners open mail, archives and documents too. Link
 * urlsieve-unpack for these. */

/* As urlsieve/unpack.h describes them. Zero stands for a limit's default. */
typedef struct urlsieve_unpack_options {
  bool report_clean;
  uint64_t max_depth, max_parts, max_ratio, max_held_bytes, max_time_ms;
  /* Is lent each part that was not read whole, and why, unless it is NULL. */
  void (*on_unread)(urlsieve_text part, const urlsieve_error* cause,
                    void* context);
  uint64_t reserved[8];
} urlsieve_unpack_options;

URLSIEVE_EXPORT urlsieve_error* urlsieve_unpacking_scanner_new(
    const urlsieve_screener* screener, const urlsieve_unpack_options* options,
    urlsieve_callback callback, void* context,
    urlsieve_unpacking_scanner** scanner);
URLSIEVE_EXPORT void urlsieve_unpacking_scanner_free(
    urlsieve_unpacking_scanner* scanner);

/* Scans one whole input. Its file `name` and `summary` may be NULL. If any part
 * was not read whole, it scans the rest and then fails, naming the first. */
URLSIEVE_EXPORT urlsieve_error* urlsieve_unpacking_scanner_scan(
    urlsieve_unpacking_scanner* scanner, const void* bytes, size_t size,
    const char* name, urlsieve_scan_summary* summary);

/* Compilers turn feeds into a database. Link urlsieve-compiler for these. */

typedef struct urlsieve_compiler_options {
  uint64_t filter_bits;
  bool ribbon_filter;
  /* Each lifts a guard: against a feed with no rule, one that has lost over
   * half of its rules, and one that is gone. */
  bool accept_empty, accept_shrunk, accept_dropped;
  /* And against one that is mostly not understood, and one that seems cut off.
   */
  bool accept_unread, accept_cut;
  uint64_t reserved[8];
} urlsieve_compiler_options;

/* A string that is NULL is worked out from the feed. */
typedef struct urlsieve_feed_options {
  bool allow; /* Its entries are allow rules. */
  const char* name;
  const char* format;
  const char* column; /* By name, or by number from 1. */
  /* Other roles than to block or allow: to override every block rule, or to
   * flag. */
  bool protect, log;
  bool trust; /* It is taken at its word: no rule is held back. */
  /* As urlsieve/feed_options.h describes them. */
  const char* const* where;
  size_t where_count;
  const char* encoding;
  uint64_t reserved[8];
} urlsieve_feed_options;

URLSIEVE_EXPORT urlsieve_error* urlsieve_compiler_new(
    const urlsieve_compiler_options* options, urlsieve_compiler** compiler);
URLSIEVE_EXPORT void urlsieve_compiler_free(urlsieve_compiler* compiler);

/* Files or folders; a whole feed as a file would hold it; and one entry. Once a
 * feed has been refused, every later call fails. A bad entry does no harm. */
URLSIEVE_EXPORT urlsieve_error* urlsieve_compiler_add_files(
    urlsieve_compiler* compiler, const char* const* paths, size_t count,
    const urlsieve_feed_options* options);
URLSIEVE_EXPORT urlsieve_error* urlsieve_compiler_add_text(
    urlsieve_compiler* compiler, const char* text, size_t size,
    const urlsieve_feed_options* options);
URLSIEVE_EXPORT urlsieve_error* urlsieve_compiler_add_rule(
    urlsieve_compiler* compiler, const char* entry,
    const urlsieve_feed_options* options);

/* Either ends the compiler's work: with a database in memory, or by replacing
 * the file at `path`, which an error leaves untouched. */
URLSIEVE_EXPORT urlsieve_error* urlsieve_compiler_build(
    urlsieve_compiler* compiler, urlsieve_database** database);
URLSIEVE_EXPORT urlsieve_error* urlsieve_compiler_write(
    urlsieve_compiler* compiler, const char* path);

/* The lines of a feed of which one thing is to be said. */
typedef struct urlsieve_remark {
  const char* kind; /* "skipped", "narrowed", "warning" or "held back". */
  const char* source;
  const char* reason; /* For "held back", the rule. */
  uint64_t count;
  uint64_t first_line; /* Or 0. */
  uint64_t reserved[4];
} urlsieve_remark;

typedef struct urlsieve_report {
  uint64_t block_rules, allow_rules;
  uint64_t read, merged; /* All rules of the feeds, and the repeats. */
  uint64_t undone; /* Block rules that allow rules override, on writing. */
  const urlsieve_remark* remarks;
  size_t remark_count;
  uint64_t log_rules;
  uint64_t reserved[8];
} urlsieve_report;

/* NULL until a database has been made. It is the compiler's own. */
URLSIEVE_EXPORT const urlsieve_report* urlsieve_compiler_report(
    const urlsieve_compiler* compiler);

#ifdef __cplusplus
}
#endif

#endif /* URLSIEVE_C_API_H_ */
