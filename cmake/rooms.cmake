# A room is a folder and a target. It may use only the rooms that it names: its test program links
# all its objects against those alone, so a wrong dependency fails to link.
function(upgate_room name)
  cmake_parse_arguments(ROOM "" "" "SOURCES;USES;LIBRARIES" ${ARGN})
  list(TRANSFORM ROOM_USES PREPEND upgate_)
  if(NOT ROOM_SOURCES)
    add_library(upgate_${name} INTERFACE)
    target_link_libraries(upgate_${name} INTERFACE ${ROOM_USES})
    return()
  endif()
  list(TRANSFORM ROOM_SOURCES REPLACE ".+" "${name}/\\0.cpp")
  add_library(upgate_${name} STATIC ${ROOM_SOURCES})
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
