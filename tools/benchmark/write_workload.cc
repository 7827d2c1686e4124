// Writes the main list, another draw of it and the traffic into a folder, for
// timing whole commands.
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

  std::ofstream far(folder + "/far");
  for (const std::string& entry : urlsieve::bench::DrawnList(1).entries()) {
    far << entry << '\n';
  }

  std::ofstream traffic(folder + "/traffic");
  for (const std::string_view url : urlsieve::bench::MainTraffic().urls()) {
    traffic << url << '\n';
  }
  return list.flush() && far.flush() && traffic.flush() ? 0 : 2;
}
