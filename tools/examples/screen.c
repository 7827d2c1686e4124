/* Usage: screen DATABASE URL... */
#include <stdio.h>
#include <string.h>
#include <urlsieve/c_api.h>

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  urlsieve_screener* screener = nullptr;
  urlsieve_results* results = nullptr;
  urlsieve_error* error = urlsieve_screener_open(argv[1], nullptr, &screener);
  if (!error) error = urlsieve_results_new(&results);

  for (int i = 2; !error && i < argc; ++i) {
    const urlsieve_verdict verdict =
        urlsieve_check(screener, argv[i], strlen(argv[i]), results);
    printf("%s\t%s\n", urlsieve_verdict_name(verdict),
           urlsieve_results_get(results, 0)->rule);
  }

  const int status = error ? 2 : 0;
  if (error) fprintf(stderr, "%s\n", urlsieve_error_message(error));
  urlsieve_error_free(error);
  urlsieve_results_free(results);
  urlsieve_screener_free(screener);
  return status;
}
