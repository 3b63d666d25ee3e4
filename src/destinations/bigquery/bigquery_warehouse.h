#pragma once

#include <memory>

#include "destinations/bigquery/session.h"
#include "model/destination.h"

namespace millrace::bigquery {

std::unique_ptr<Warehouse> make_warehouse(std::unique_ptr<Session> session, Access access);

}  // namespace millrace::bigquery
