millrace_library(sandbox PUBLIC base PRIVATE nlohmann_json::nlohmann_json)

# sandbox_part(FOLDER ...) moves a folder into the library sandbox_FOLDER, which `millrace` and its demo do without.
function(sandbox_part folder)
  file(GLOB_RECURSE sources ${folder}/*.cpp)
  get_target_property(others sandbox SOURCES)
  list(REMOVE_ITEM others ${sources})
  set_property(TARGET sandbox PROPERTY SOURCES ${others})
  add_library(sandbox_${folder} STATIC ${sources})
  # Their time goes to the libraries that they call, so optimising harder would only slow the build.
  target_compile_options(sandbox_${folder} PRIVATE -Og)
  target_link_libraries(sandbox_${folder} ${ARGN} nlohmann_json::nlohmann_json)
endfunction()

sandbox_part(google PUBLIC sandbox PRIVATE OpenSSL::Crypto)
sandbox_part(bigquery PUBLIC sandbox_google PRIVATE AdbcDriverManager::adbc_driver_manager_shared ${DUCKDB_LIBRARY}
                      re2::re2)

add_executable(millrace-sandbox main/main.cpp)
target_link_libraries(millrace-sandbox PRIVATE sandbox_bigquery CLI11::CLI11 nlohmann_json::nlohmann_json)
