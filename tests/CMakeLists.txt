find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Two tests run at a time, one from each of two lanes. A timing holds up every other upgate, so the
# tests that time share a lane with those that wait for a job with a deadline. These slow tests of
# the command line do neither, and give the two lanes about the same length.
set(untimed Frameworks.Wheels*:Releases.*:Exploring.*:Emulated.*:Mishaps.*:Compare.TheOldest*:Searching.TheProgram*)
# These look at every worker of the shared cache, so they run alone.
set(watching Compare.*LeavesNoStoppedWorker:Running.AHundredKills*)

function(upgate_discover folder filter)
  gtest_discover_tests(${folder}_tests TEST_PREFIX ${folder}. TEST_FILTER ${filter}
    DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 600 ENVIRONMENT "RC_PARAMS=seed=1" ${ARGN})
endfunction()

# The tests in tests/FOLDER, as one program. See upgate_room for why it links all of ROOM's objects.
function(upgate_tests folder room)
  upgate_files(sources ${folder}/*_test.cpp)
  cmake_path(GET folder FILENAME folder)
  add_executable(${folder}_tests ${sources} $<TARGET_OBJECTS:upgate_${room}>)
  target_link_libraries(${folder}_tests PRIVATE
    upgate_${room} GTest::gmock_main rapidcheck fmt::fmt nlohmann_json::nlohmann_json)
  target_compile_options(${folder}_tests PRIVATE -O0)
  if(folder STREQUAL cli)
    upgate_discover(cli ${watching} RUN_SERIAL ON)
    upgate_discover(cli ${untimed} RESOURCE_LOCK untimed)
    upgate_discover(cli -${watching}:${untimed} RESOURCE_LOCK timed)
  elseif(folder STREQUAL service)
    upgate_discover(service ${watching} RUN_SERIAL ON)
    upgate_discover(service -${watching} RESOURCE_LOCK timed)
  elseif(folder MATCHES "^(runners|benchmarks)$")
    upgate_discover(${folder} * RESOURCE_LOCK timed)
  else()
    upgate_discover(${folder} * RESOURCE_LOCK untimed)
  endif()
endfunction()

add_executable(fake_worker support/fake_worker.cpp)
target_link_libraries(fake_worker PRIVATE upgate_core)

upgate_tests(util util)
upgate_tests(cases cases)
# Problems are compared in the form in which a worker gets them.
target_sources(cases_tests PRIVATE ../core/protocol/worker.cpp)
upgate_tests(core core)
upgate_tests(system system)
upgate_tests(installs installs)
upgate_tests(workloads workloads)
target_link_libraries(workloads_tests PRIVATE ONNX::onnx ZLIB::ZLIB)
upgate_tests(analysis analysis)
upgate_tests(runners runners)
upgate_tests(kernels/reference kernels)
upgate_tests(kernels/primitives runners)
upgate_tests(dashboards dashboards)
target_link_libraries(dashboards_tests PRIVATE cmark-gfm-extensions ${CMARK_GFM})
upgate_tests(db db)
target_link_libraries(db_tests PRIVATE SQLiteCpp)
upgate_tests(forge forge)
upgate_tests(server server)
target_link_libraries(server_tests PRIVATE OpenSSL::Crypto)
upgate_tests(cli runners)
upgate_tests(service runners)
target_link_libraries(service_tests PRIVATE upgate_server OpenSSL::Crypto SQLiteCpp)
upgate_tests(benchmarks benchmarks)
add_dependencies(runners_tests fake_worker)
foreach(tests cli_tests service_tests)
  add_dependencies(${tests} upgate)
  target_link_libraries(${tests} PRIVATE upgate_benchmarks)
  target_compile_definitions(${tests} PRIVATE UPGATE_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
endforeach()
