cmake_minimum_required(VERSION 3.30)
project(millrace VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Werror -Wno-missing-field-initializers)
add_link_options(LINKER:--as-needed)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
enable_testing()

# In layers: each links only those before it.
foreach(folder IN ITEMS base model config plan http sources destinations state notify engine app api)
  add_subdirectory(src/${folder})
endforeach()
add_subdirectory(sandbox)
add_subdirectory(src/cli)

file(GLOB test_lists CONFIGURE_DEPENDS tests/*/CMakeLists.txt)
foreach(test_list IN LISTS test_lists)
  cmake_path(GET test_list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(bench/serve)
add_subdirectory(bench/bigquery)
