/* Calls into the compiler and remote libraries, so that both must link. */
#include <urlsieve/c_api.h>

int main(void) {
  urlsieve_compiler* compiler = NULL;
  urlsieve_database* database = NULL;
  urlsieve_screener* screener = NULL;
  if (urlsieve_compiler_new(NULL, &compiler) ||
      urlsieve_compiler_add_rule(compiler, "bad.example", NULL) ||
      urlsieve_compiler_build(compiler, &database) ||
      urlsieve_screener_new(database, NULL, &screener) ||
      urlsieve_check(screener, "bad.example", 11, NULL) != URLSIEVE_BLOCKED) {
    return 1;
  }
  urlsieve_screener_free(screener);
  urlsieve_database_free(database);
  urlsieve_compiler_free(compiler);

  urlsieve_error* error =
      urlsieve_screener_open_remote("no URL", NULL, NULL, &screener);
  const urlsieve_code code = urlsieve_error_code(error);
  urlsieve_error_free(error);
  return code == URLSIEVE_BAD_INPUT ? 0 : 1;
}
