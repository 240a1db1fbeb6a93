upgate_files(support_sources support/*.cpp)
add_library(upgate_benchmarks STATIC ${support_sources})
target_link_libraries(upgate_benchmarks
  PUBLIC upgate_runners upgate_dashboards fmt::fmt Boost::headers
  PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(upgate_benchmarks PUBLIC UPGATE_BENCHMARKS="${CMAKE_CURRENT_SOURCE_DIR}")

foreach(name agreement browse culprits discover fill noise peers record resample scaling settle
    sooner trust upstream)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE upgate_benchmarks)
endforeach()

target_link_libraries(fill PRIVATE upgate_db)

# Only benchmarks/fuzz builds it, with Clang.
add_executable(fuzz EXCLUDE_FROM_ALL fuzz.cpp)
target_link_libraries(fuzz PRIVATE upgate_workloads upgate_dashboards upgate_system ONNX::onnx)
target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
