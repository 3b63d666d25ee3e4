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

// The real `millrace`, with nothing on its standard input and no environment but what is given.
class Process {
 public:
  explicit Process(Words arguments, Words environment = {});
  // In the scene's workspace, at the scene's time.
  Process(const Scene& scene, const Words& arguments, Words environment = {});

  [[nodiscard]] pid_t id() const { return id_; }
  Outcome wait();

 private:
  TempDir output_;
  pid_t id_ = 0;
};

inline Outcome run_millrace(const Scene& scene, const Words& arguments) {
  return Process(scene, arguments).wait();
}

}  // namespace millrace::testing
