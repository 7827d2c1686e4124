// Usage: screen DATABASE URL...
#include <urlsieve/screener.h>

#include <iostream>

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  const absl::StatusOr<urlsieve::Screener> screener =
      urlsieve::Screener::Open(argv[1]);
  if (!screener.ok()) {
    std::cerr << screener.status().message() << '\n';
    return 2;
  }
  for (int i = 2; i < argc; ++i) {
    const urlsieve::Result result = screener->Check(argv[i]);
    std::cout << urlsieve::VerdictName(result.verdict) << '\t' << result.rule
              << '\n';
  }
}
