#pragma once

#include "harness/scene.h"

namespace millrace::bench {

inline constexpr int kTransfers = 500;
inline constexpr int kRunsEach = 200;
inline constexpr int kAccounts = 14;
inline constexpr int kAds = 200;

// Defines the transfers t0, t1... with three tables each, and stores a daily run for each up to today, so that none is
// due. Their history is a year.
void fill_workspace(testing::Scene& scene);

}  // namespace millrace::bench
