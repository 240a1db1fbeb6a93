# Script: writes OUTPUT, which defines FUNCTION to return the text of each of FILES.
set(entries "")
foreach(file IN LISTS FILES)
  file(READ "${file}" text)
  string(APPEND entries "    {\"${file}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"util/embedded.hpp\"
namespace ${NAMESPACE} {
util::EmbeddedFiles ${FUNCTION}() {
  static constexpr util::EmbeddedFile files[] = {
${entries}  };
  return files;
}
}
")
