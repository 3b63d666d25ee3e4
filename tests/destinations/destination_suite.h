#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <string>

#include "model/destination.h"

namespace millrace::testing {

// An empty warehouse that lasts as long as this does.
class DestinationFixture {
 public:
  virtual ~DestinationFixture() = default;

  virtual Destination& destination() = 0;
  // Runs SQL as a user of the warehouse would, behind Millrace's back.
  virtual void tamper(const std::string& sql) = 0;
  virtual std::string description_of(const std::string& table, const std::string& column) = 0;
};

using MakeDestinationFixture = std::function<std::unique_ptr<DestinationFixture>()>;

// What every destination must do. One joins with INSTANTIATE_TEST_SUITE_P(Name, DestinationSuite, Values(maker)).
class DestinationSuite : public ::testing::TestWithParam<MakeDestinationFixture> {
 protected:
  std::unique_ptr<DestinationFixture> fixture = GetParam()();
};

}  // namespace millrace::testing
