# cmake -DFOLDER=... -DSCRIPTS=... -DOUTPUT=... -P Embed.cmake: the pages' style sheet and scripts, as C strings.
function(embed name)
  foreach(file IN LISTS ARGN)
    file(READ ${FOLDER}/${file} part)
    string(APPEND text "\n${part}")
  endforeach()
  # Indentation and lines of comment would only make every page larger.
  string(REGEX REPLACE "\n +" "\n" text "${text}")
  string(REGEX REPLACE "\n// [^\n]*" "" text "${text}")
  string(HEX "${text}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  set(code "${code}const unsigned char plog_html_${name}[] = {${bytes}0};\n" PARENT_SCOPE)
endfunction()

set(code "#include \"view/html/html.h\"\n")
embed(style style.css)
embed(script ${SCRIPTS})
file(WRITE ${OUTPUT} "${code}")
