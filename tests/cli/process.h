#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "harness/scene.h"

namespace millrace::testing {

using Words = std::vector<std::string>;

struct Outcome {
  int status = 0;  // The exit status, or minus the signal that ended it.
  std::string out;
  std::string err;
  long peak_megabytes = 0;
};

struct Launch {
  std::string input = "/dev/null";
  std::string program;  // If it is not `millrace`.
};

// The real `millrace`, with no input and no environment but what is given.
class Process {
 public:
  explicit Process(Words arguments, Words environment = {}, const Launch& launch = {});
  // In the scene's workspace, at the scene's time.
  Process(const Scene& scene, const Words& arguments, Words environment = {}, const Launch& launch = {});

  [[nodiscard]] pid_t id() const { return id_; }
  // Its standard error so far.
  [[nodiscard]] std::string err() const { return output_.read("err"); }
  Outcome wait();

 private:
  TempDir output_;
  pid_t id_ = 0;
};

inline Outcome run_millrace(const Scene& scene, const Words& arguments) {
  return Process(scene, arguments).wait();
}

}  // namespace millrace::testing
