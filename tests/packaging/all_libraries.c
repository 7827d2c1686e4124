/* Calls into the other three libraries, so that each must link. */
#include <urlsieve/c_api.h>

static bool Stop(const urlsieve_finding*, void*) { return false; }

int main(void) {
  urlsieve_compiler* compiler = nullptr;
  urlsieve_database* database = nullptr;
  urlsieve_screener* screener = nullptr;
  urlsieve_unpacking_scanner* scanner = nullptr;
  urlsieve_scan_summary summary;
  if (urlsieve_compiler_new(nullptr, &compiler) ||
      urlsieve_compiler_add_rule(compiler, "bad.example", nullptr) ||
      urlsieve_compiler_build(compiler, &database) ||
      urlsieve_screener_new(database, nullptr, &screener) ||
      urlsieve_check(screener, "bad.example", 11, nullptr) !=
          URLSIEVE_BLOCKED ||
      urlsieve_unpacking_scanner_new(screener, nullptr, Stop, nullptr,
                                     &scanner) ||
      urlsieve_unpacking_scanner_scan(scanner, "<a href=//bad.example>", 22,
                                      nullptr, &summary) ||
      summary.urls != 1) {
    return 1;
  }
  urlsieve_unpacking_scanner_free(scanner);
  urlsieve_screener_free(screener);
  urlsieve_database_free(database);
  urlsieve_compiler_free(compiler);

  urlsieve_error* error =
      urlsieve_screener_open_remote("no URL", nullptr, nullptr, &screener);
  const urlsieve_code code = urlsieve_error_code(error);
  urlsieve_error_free(error);
  return code == URLSIEVE_BAD_INPUT ? 0 : 1;
}
