#pragma once

#include <string>
#include <vector>

#include "model/destination.h"

// Lines of CSV that are safe to open in a spreadsheet, each with its line end.
namespace millrace::app {

std::string csv_header(const std::vector<ResultColumn>& columns);
std::string csv_line(const std::vector<ResultColumn>& columns, const ResultRow& row);

}  // namespace millrace::app
