cmake_minimum_required(VERSION 3.25)
project(upgate VERSION 0.1.0 LANGUAGES CXX)

option(UPGATE_TESTS "Build the tests and benchmarks, with warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most of a file's compile time goes to library headers, so a target's files are compiled together.
option(CMAKE_UNITY_BUILD "Compile each target as one unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
# upgate mostly waits for its workers, so a quick first build is worth more than -O2.
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-Og)
endif()
if(UPGATE_TESTS)
  # Designated initialisers leave members out on purpose.
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -Werror)
else()
  # Warnings and the checks of format strings slow a build down, and only a change needs them.
  add_compile_definitions(FMT_CONSTEVAL=)
endif()
add_compile_definitions(_GLIBCXX_ASSERTIONS)
include_directories("${PROJECT_SOURCE_DIR}")

find_package(Boost 1.81 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(cpp-jwt REQUIRED)
find_package(CURL REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
# Debian 12's ONNX has no namespace for its targets.
if(NOT TARGET ONNX::onnx)
  add_library(ONNX::onnx ALIAS onnx)
endif()
find_package(simdjson REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
# Its CMake package asks for a web server that only its other parts use.
find_library(PROMETHEUS_CORE prometheus-cpp-core REQUIRED)
find_library(CGICC cgicc REQUIRED)
find_library(CMARK_GFM cmark-gfm REQUIRED)
find_library(LIBDEFLATE deflate REQUIRED)
find_library(ZYDIS Zydis REQUIRED)

include(cmake/rooms.cmake)

upgate_room(util LIBRARIES Boost::headers CURL::libcurl OpenSSL::Crypto ${LIBDEFLATE})
upgate_room(cases USES util LIBRARIES Boost::headers)
upgate_room(core USES cases
  LIBRARIES Boost::headers nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus simdjson::simdjson)
# Every page of the dashboard goes through these.
set_source_files_properties(core/report/json_parse.cpp util/text.cpp dashboards/html/case_list.cpp
  dashboards/html/page.cpp PROPERTIES COMPILE_OPTIONS -O2)

upgate_room(system USES util LIBRARIES CURL::libcurl nlohmann_json::nlohmann_json)

upgate_room(installs USES core system LIBRARIES nlohmann_json::nlohmann_json)

upgate_room(workloads USES core
  LIBRARIES Boost::headers nlohmann_json::nlohmann_json ONNX::onnx ZLIB::ZLIB)
# Every byte of a log goes through these, or every generated case.
set_source_files_properties(workloads/input.cpp workloads/log/reader.cpp workloads/log/time.cpp
  workloads/explore/coverage.cpp workloads/explore/generator.cpp
  PROPERTIES COMPILE_OPTIONS -O2)

upgate_embed(workloads model_files workloads/builtin/models/bert.txt workloads/builtin/models/llm.txt
  workloads/builtin/models/resnet50.txt)
upgate_embed(workloads network_files workloads/builtin/networks/blocks.txt
  workloads/builtin/networks/vision.txt workloads/builtin/networks/sequences.txt)
upgate_embed(workloads timed_files workloads/builtin/timed.txt)

upgate_room(analysis USES core LIBRARIES Boost::headers)

upgate_room(runners USES installs workloads analysis
  LIBRARIES nlohmann_json::nlohmann_json Threads::Threads ${ZYDIS})
upgate_embed(runners plugin_files runners/emulation/counter_plugin.cc)
upgate_embed(runners program_files runners/reproducer/program_helpers.txt)

# The worker is compiled at run time, for each install, from these files and nothing else.
upgate_files(worker_sources kernels/*.?pp)
upgate_embed(runners worker_sources
  cases/data_types.hpp cases/direct_calls.hpp cases/implementation.hpp cases/problem.hpp
  core/protocol/worker.hpp core/protocol/worker.cpp
  ${worker_sources})

upgate_room(dashboards USES core LIBRARIES Boost::headers nlohmann_json::nlohmann_json)
upgate_files(template_files dashboards/templates/*)
upgate_embed(dashboards template_files ${template_files})

upgate_room(db USES core LIBRARIES Boost::headers nlohmann_json::nlohmann_json SQLiteCpp)
upgate_files(migrations db/migrations/*.sql)
upgate_embed(db migrations ${migrations})

upgate_room(forge USES core system
  LIBRARIES ${CMARK_GFM} cpp-jwt::cpp-jwt CURL::libcurl nlohmann_json::nlohmann_json OpenSSL::Crypto)

upgate_room(server USES workloads analysis db dashboards forge
  LIBRARIES Boost::headers ${CGICC} nlohmann_json::nlohmann_json ${PROMETHEUS_CORE} Threads::Threads)
# These answer thousands of requests a second. -O2 adds 3 % to that, and a third to their build.
target_compile_options(upgate_db PRIVATE -O1)
target_compile_options(upgate_server PRIVATE -O1)
# Beast is slow to compile, and only this file needs it.
set_source_files_properties(server/http/listener.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
upgate_embed(server openapi_files server/api/openapi.json)

upgate_files(cli_sources cli/*.cpp)
add_executable(upgate ${cli_sources})
target_compile_definitions(upgate PRIVATE UPGATE_VERSION="${PROJECT_VERSION}")
target_link_libraries(upgate PRIVATE
  upgate_runners upgate_server upgate_dashboards CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

include(packaging/install.cmake)

if(UPGATE_TESTS)
  # The worker's mathematics never sees oneDNN, so it can be tested by itself.
  upgate_room(kernels USES core FILES
    kernels/reference/*.cpp kernels/primitives/*.cpp kernels/attributes.cpp kernels/registry.cpp)
  enable_testing()
  add_subdirectory(benchmarks)
  add_subdirectory(tests)
endif()
