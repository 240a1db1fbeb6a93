# Sets VARIABLE to the files that match the patterns, in any subfolder, relative to this one.
function(upgate_files variable)
  file(GLOB_RECURSE files RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${ARGN})
  # A new file changes its folder, which makes CMake run again. The glob's CONFIGURE_DEPENDS would
  # do that too, but then ninja could never tell ./run that all is built.
  list(TRANSFORM ARGN REPLACE "/[^/]*$" "" OUTPUT_VARIABLE roots)
  list(TRANSFORM files REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
  list(APPEND folders ${roots})
  list(REMOVE_DUPLICATES folders)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folders})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# A room is a folder and a target. It may use only the rooms that it names, and those that they use:
# its test program links all its objects against those alone, so a wrong dependency fails to link.
function(upgate_room name)
  cmake_parse_arguments(ROOM "" "" "FILES;USES;LIBRARIES" ${ARGN})
  list(TRANSFORM ROOM_USES PREPEND upgate_)
  if(NOT ROOM_FILES)
    set(ROOM_FILES ${name}/*.cpp)
  endif()
  upgate_files(sources ${ROOM_FILES})
  add_library(upgate_${name} STATIC ${sources})
  target_link_libraries(upgate_${name} PUBLIC ${ROOM_USES} PRIVATE fmt::fmt ${ROOM_LIBRARIES})
endfunction()

# Ships files inside the binary, as upgate::ROOM::FUNCTION().
function(upgate_embed room function)
  set(output "${PROJECT_BINARY_DIR}/${function}.cpp")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DNAMESPACE=upgate::${room}"
            "-DFUNCTION=${function}" "-DFILES=${ARGN}" -P cmake/embed.cmake
    DEPENDS ${ARGN} cmake/embed.cmake
    WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    VERBATIM)
  target_sources(upgate_${room} PRIVATE "${output}")
  set_source_files_properties("${output}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
