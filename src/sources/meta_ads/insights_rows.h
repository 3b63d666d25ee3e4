#pragma once

#include <span>
#include <vector>

#include "sources/kit/page_overlap.h"
#include "sources/kit/row_decoder.h"
#include "sources/meta_ads/grain.h"

namespace millrace::meta_ads {

// Takes the pages of one request at a time, and can forget those of a request that did not end well.
class PageTaker {
 public:
  virtual ~PageTaker() = default;

  virtual void start() = 0;
  virtual void take(std::span<const kit::Json> rows) = 0;
  // Forgets all since the last start.
  virtual void discard() = 0;
};

// Turns the pages of one read into the sink's rows.
class InsightsRows final : public PageTaker {
 public:
  InsightsRows(const std::vector<FieldSpec>& specs, RowSink& sink);

  void start() override;
  void take(std::span<const kit::Json> rows) override;
  void discard() override;

  // After the last page: tells the sink what Meta may have held back.
  void report_gaps(const Account& account) const;

 private:
  Grain grain_;
  RowSink& sink_;
  kit::RowDecoder decoder_;
  kit::PageOverlap overlap_;
  std::size_t mark_ = 0;
  bool any_rows_ = false;
};

}  // namespace millrace::meta_ads
