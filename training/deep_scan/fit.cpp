// Fits one of the planner's networks, and prints it as JSON. docs/games/deep-scan.md has the commands.
#include <cstdlib>

#include "learning.h"

int main(int count, char** arguments) {
  std::string table = count == 3 ? arguments[1] : "";
  int matches = count == 3 ? std::atoi(arguments[2]) : 0;
  if ((table != "two" && table != "more") || matches <= 0) {
    std::fputs("Usage: fit two|more MATCHES\n", stderr);
    return 2;
  }
  static Network network;
  fit(network, table == "two", 0, matches, matches);
  network.print();
}
