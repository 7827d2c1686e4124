// Writes the main list and traffic into a folder, for timing whole commands.
#include <fstream>
#include <iostream>

#include "workloads.h"

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: write_workload FOLDER\n";
    return 2;
  }
  const std::string folder = argv[1];
  std::ofstream list(folder + "/list");
  for (const std::string& entry : urlsieve::bench::MainList().entries()) {
    list << entry << '\n';
  }

  std::ofstream traffic(folder + "/traffic");
  const auto& urls = urlsieve::bench::MainTraffic().urls();
  for (size_t i = 0; i < 1'000'000; ++i) {
    traffic << urls[i % urls.size()] << '\n';
  }
  return list.flush() && traffic.flush() ? 0 : 2;
}
