find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# Tests of ROOM, in tests/FOLDER. See upgate_room for why they link all of its objects.
function(upgate_tests folder room)
  list(TRANSFORM ARGN REPLACE ".+" "${folder}/\\0_test.cpp")
  add_executable(${folder}_tests ${ARGN} $<TARGET_OBJECTS:upgate_${room}>)
  target_link_libraries(${folder}_tests PRIVATE
    upgate_${room} GTest::gmock_main rapidcheck fmt::fmt nlohmann_json::nlohmann_json)
  target_compile_options(${folder}_tests PRIVATE -O0)
  gtest_discover_tests(${folder}_tests TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST
    NO_PRETTY_VALUES PROPERTIES TIMEOUT 600 ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

add_executable(fake_worker support/fake_worker.cpp)
target_link_libraries(fake_worker PRIVATE upgate_core)

upgate_tests(core core case config policy privacy text)
upgate_tests(system system process)
upgate_tests(installs installs cache git)
upgate_tests(workloads workloads batch file log models onnx suite)
target_link_libraries(workloads_tests PRIVATE onnx ZLIB::ZLIB)
upgate_tests(analysis analysis changes costs counted noise policy schedule speedup verdict)
upgate_tests(runners runners advice launch)
upgate_tests(reference kernels reference)
upgate_tests(kernels runners mathematics round_trip)
upgate_tests(dashboards dashboards terminal)
upgate_tests(cli runners command compare faults own_files settings usage)
upgate_tests(benchmarks benchmarks peer_rules recording)
add_dependencies(runners_tests fake_worker)
add_dependencies(cli_tests upgate)
target_compile_definitions(cli_tests PRIVATE UPGATE_TESTS="${CMAKE_CURRENT_SOURCE_DIR}")
