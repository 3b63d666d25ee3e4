#pragma once

#include <string>

#include "sandbox/bigquery/project/project.h"

// The calls on datasets and tables. Each takes and returns JSON. An empty `etag` matches any.
namespace millrace::sandbox::bigquery {

std::string get_dataset(Project& project, const TableName& name);
std::string insert_dataset(Project& project, const std::string& body);
std::string patch_dataset(Project& project, const TableName& name, const std::string& body, const std::string& etag);

std::string list_tables(Project& project, const TableName& dataset);
std::string get_table(Project& project, const TableName& name);
std::string insert_table(Project& project, const TableName& dataset, const std::string& body);
std::string patch_table(Project& project, const TableName& name, const std::string& body, const std::string& etag);

}  // namespace millrace::sandbox::bigquery
