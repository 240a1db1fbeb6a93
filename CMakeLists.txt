cmake_minimum_required(VERSION 3.25)
project(upgate VERSION 0.1.0 LANGUAGES CXX)

option(UPGATE_TESTS "Build the tests and benchmarks, and treat warnings as errors" OFF)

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
# Designated initialisers leave members out on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
if(UPGATE_TESTS)
  add_compile_options(-Werror)
endif()
add_compile_definitions(_GLIBCXX_ASSERTIONS)
include_directories("${PROJECT_SOURCE_DIR}")

find_package(Boost 1.81 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(cpp-jwt REQUIRED)
find_package(CURL REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Protobuf REQUIRED)
find_package(ONNX REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
# Its CMake package asks for a web server that only its other parts use.
find_library(PROMETHEUS_CORE prometheus-cpp-core REQUIRED)
find_library(CGICC cgicc REQUIRED)
find_library(CMARK_GFM cmark-gfm REQUIRED)
find_library(LIBDEFLATE deflate REQUIRED)

include(cmake/rooms.cmake)

upgate_room(core
  SOURCES case case_attributes case_combining case_command case_drivers case_layers case_line
    case_recurrent case_shapes case_spellings case_unary case_words
    config config_service config_upgrades config_values digest fields gzip
    history job json pin policy privacy protocol release report search search_json spec stored target
    text workload
  LIBRARIES Boost::headers nlohmann_json::nlohmann_json OpenSSL::Crypto tomlplusplus::tomlplusplus
    ${LIBDEFLATE} simdjson::simdjson)
# Every page of the dashboard goes through these.
set_source_files_properties(core/stored.cpp core/text.cpp dashboards/html/case_list.cpp
  dashboards/html/page.cpp PROPERTIES COMPILE_OPTIONS -O2)
upgate_room(system
  SOURCES child conditions cpu descriptor files git http interrupt lock log run sandbox
  LIBRARIES Boost::headers CURL::libcurl nlohmann_json::nlohmann_json spdlog::spdlog)
target_compile_definitions(upgate_system PRIVATE BOOST_PROCESS_USE_STD_FS)
upgate_room(installs USES core system
  SOURCES acl build_step cache conda debian git install lineage packages patch prefix remedies
    repository seal sources tree
  LIBRARIES nlohmann_json::nlohmann_json)
upgate_room(workloads USES core
  SOURCES batch built_in choice file graph graph_composites graph_constants graph_layers
    graph_operators input json_outline log log_attributes log_cases log_differences log_record
    log_sizes log_time model onnx reports saved suite tally
  LIBRARIES Boost::headers ICU::uc nlohmann_json::nlohmann_json onnx ZLIB::ZLIB)
# Every byte of a log goes through these.
set_source_files_properties(workloads/input.cpp workloads/log.cpp workloads/log_time.cpp
  PROPERTIES COMPILE_OPTIONS -O2)
upgate_embed(workloads model_files workloads/models/bert.txt workloads/models/resnet50.txt)
upgate_embed(workloads suite_files
  workloads/kernels/timed.txt workloads/kernels/weighted.txt workloads/kernels/matmul.txt
  workloads/kernels/unary.txt workloads/kernels/combining.txt workloads/kernels/recurrent.txt)
upgate_room(analysis USES core
  SOURCES api bisection bracket commands costs counted doubts evidence failures fallbacks findings
    forecast gaps news noise policy recommendation review schedule shrinking speedup subjects suspects
    verdict
  LIBRARIES Boost::headers)
upgate_room(runners USES core system installs workloads analysis
  SOURCES advice bisecting bug_report calibration checker checking client command_output
    command_runs command_trial comparison contenders delivery doctor job launch lean names narrowing pair
    program program_calls recommending recording remote runtime search_job solo steps timing
    toolchain worker_build
  LIBRARIES nlohmann_json::nlohmann_json Threads::Threads)
upgate_embed(runners program_files runners/program_helpers.txt)
upgate_room(dashboards USES core
  SOURCES api bug_report calibration costs findings headline junit markdown markup progress
    resolution review search sweep table terminal workload
    html/case html/case_list html/cases html/difference html/exports html/file html/findings
    html/history html/links html/page html/plots html/search html/speeds html/summary
    html/tested html/versions html/waterfall html/wording
  LIBRARIES Boost::headers nlohmann_json::nlohmann_json)
file(GLOB template_files RELATIVE "${PROJECT_SOURCE_DIR}" dashboards/templates/*)
upgate_embed(dashboards template_files ${template_files})

upgate_room(db USES core
  SOURCES comparisons database files history jobs mail nightlies pulls rows tokens transaction
  LIBRARIES nlohmann_json::nlohmann_json SQLiteCpp)
upgate_embed(db migrations db/migrations/001.sql db/migrations/002.sql db/migrations/003.sql
  db/migrations/004.sql)
upgate_room(forge USES core system
  SOURCES bazel branches clone cmake commands github history origin pattern pins plan pull_request
    starlark submodules webhook
  LIBRARIES ${CMARK_GFM} cpp-jwt::cpp-jwt CURL::libcurl nlohmann_json::nlohmann_json OpenSSL::Crypto)
upgate_room(server USES core system workloads analysis db dashboards forge
  SOURCES access actions admission bot comparison_routes fleet form github_routes history http
    importing message metrics night nightly obeying queue routes runner_routes search_routes searches secrets
    service showing slurm validating validation views visit workload_routes
    form_pages history_pages list_pages pages pull_pages review_pages search_pages session_pages
    upload_pages
  LIBRARIES Boost::headers ${CGICC} nlohmann_json::nlohmann_json ${PROMETHEUS_CORE} Threads::Threads)
# Unlike the rest, these answer thousands of requests a second.
target_compile_options(upgate_db PRIVATE -O2)
target_compile_options(upgate_server PRIVATE -O2)
# Beast is slow to compile, and only this file needs it.
set_source_files_properties(server/http.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
upgate_embed(server openapi_files server/openapi.json)

# The worker is compiled at run time, for each install, from these files and nothing else.
file(GLOB_RECURSE worker_sources RELATIVE "${PROJECT_SOURCE_DIR}" kernels/*.?pp)
# A new file changes its folder. With CONFIGURE_DEPENDS, ninja would never tell ./run that all is built.
set(globbed_folders ${template_files} ${worker_sources})
list(TRANSFORM globbed_folders REPLACE "/[^/]*$" "")
list(REMOVE_DUPLICATES globbed_folders)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${globbed_folders})
list(PREPEND worker_sources core/problem.hpp core/protocol.hpp core/protocol.cpp)
upgate_embed(runners worker_sources ${worker_sources})

add_executable(upgate
  cli/compare.cpp cli/compare_options.cpp cli/complete.cpp cli/config.cpp cli/data.cpp cli/doctor.cpp
  cli/installs.cpp cli/local_options.cpp cli/main.cpp cli/man.cpp cli/options.cpp
  cli/output.cpp cli/overwrite.cpp cli/repository.cpp cli/search.cpp cli/search_options.cpp
  cli/serve.cpp cli/service_options.cpp cli/submit.cpp cli/workload.cpp)
target_compile_definitions(upgate PRIVATE UPGATE_VERSION="${PROJECT_VERSION}")
target_link_libraries(upgate PRIVATE
  upgate_runners upgate_server upgate_dashboards CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)

include(packaging/install.cmake)

if(UPGATE_TESTS)
  # The worker's half that never sees oneDNN, so that it can be tested by itself.
  list(FILTER worker_sources INCLUDE REGEX "^kernels/reference/.*cpp$")
  list(TRANSFORM worker_sources REPLACE "^kernels/(.*)\\.cpp$" "\\1")
  upgate_room(kernels USES core SOURCES ${worker_sources})
  enable_testing()
  add_subdirectory(benchmarks)
  add_subdirectory(tests)
endif()
